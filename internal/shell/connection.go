package shell

import (
	"net/url"
	"path/filepath"
	"strings"

	"github.com/kubeawait/kubeawait/internal/text"
)

const kubectl = "kubectl "

// Connection is how the user chose the cluster. It has the fields of await.Connection.
type Connection struct {
	Kubeconfigs            []string
	Context, Cluster, User string
	Server                 string
}

// IsKubectl reports whether a suggestion is a kubectl command, and not prose.
func IsKubectl(suggestion string) bool { return strings.HasPrefix(suggestion, kubectl) }

// Direct makes a kubectl command act on the connection's cluster, and returns any other text
// as it is. If the result could not be printed unchanged, it returns "": the command
// without its flags would act on another cluster.
func (c Connection) Direct(command string) string {
	if !IsKubectl(command) {
		return command
	}
	program, path := kubectl, ""
	if len(c.Kubeconfigs) == 1 {
		path = c.Kubeconfigs[0]
	} else if len(c.Kubeconfigs) > 1 { // --kubeconfig takes no list
		program = "KUBECONFIG=" + quote(strings.Join(c.Kubeconfigs, string(filepath.ListSeparator))) + " " + kubectl
	}
	for _, flag := range [][2]string{
		{"--kubeconfig", path}, {"--context", c.Context}, {"--cluster", c.Cluster}, {"--user", c.User},
		{"--server", withoutCredentials(c.Server)},
	} {
		if flag[1] != "" {
			program += flag[0] + " " + quote(flag[1]) + " "
		}
	}
	directed := program + strings.TrimPrefix(command, kubectl)
	if text.Line(directed) != directed {
		return ""
	}
	return directed
}

// withoutCredentials drops the user, the password and the query from a server's address.
func withoutCredentials(server string) string {
	if address, err := url.Parse(server); err != nil || address.Host == "" || address.User != nil { // else an @ is in the path
		scheme, rest, found := strings.Cut(server, "://")
		server = server[strings.LastIndex(server, "@")+1:]
		if found && strings.Contains(rest, "@") {
			server = scheme + "://" + server
		}
	}
	server, _, _ = strings.Cut(server, "?")
	return server
}
