package await

import (
	"strings"

	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/shell"
)

// Connection says how the user chose the cluster, in kubectl's terms. Leave out what they did not give.
// Credentials in the Server's URL are never shown.
type Connection struct {
	// Kubeconfigs are the paths of kubeconfig files.
	Kubeconfigs []string
	// Context, Cluster and User name entries in them.
	Context, Cluster, User string
	// Server is the API server's address.
	Server string
}

// WithConnection adds the connection's flags to each kubectl command that a failure suggests.
// Without them, a pasted command acts on whichever context is current.
func WithConnection(connection Connection) ClientOption {
	return func(c *Client) { c.connection = shell.Connection(connection) }
}

// suggest returns advice as it is shown. A command that cannot be shown as it is would not
// be safe to paste, and is dropped.
func (r *reporter) suggest(try string) string {
	shown := r.redactor.Line(try)
	if shown != try && shell.IsKubectl(try) {
		return ""
	}
	return r.connection.Direct(shown)
}

// kubectl returns a command on an object.
func kubectl(ref Ref, verb string, flags ...string) string {
	gvk := ref.GroupVersionKind()
	kind := strings.ToLower(gvk.Kind)
	if !resources.BuiltIn(gvk.Group) {
		kind += "." + gvk.Group
	}
	return shell.Kubectl(ref.Namespace, verb, []string{kind, ref.Name}, flags...)
}
