// Package help describes, in Markdown, the inputs and outputs that both providers have.
package help

import (
	"regexp"
	"strings"

	"github.com/kubeawait/kubeawait/await"
)

// Each is named after the resource, input or output that it describes.
const (
	FieldManager   = "The field manager of the server-side apply. Default: `kubeawait`."
	ForceConflicts = "Take over fields that another field manager owns."
	Confirmed      = "Whether a controller has confirmed the result. " +
		"False if the wait was skipped, or if a custom resource counts as ready only because it reports no status."
	Rules   = "Rules for whole kinds, as the text of a rules file (not its path): a YAML list of {group, kind, ready-when, fail-when}."
	NoCheck = "Skip the server-side dry runs before a write. Use it for a manifest that becomes valid only during the run, as after a cluster upgrade."

	Release = "Applies many objects as one release, and waits until all are ready. It orders them, runs a chart's hooks, " +
		"and prunes what the manifests no longer hold."
	ReleaseName      = "The release's name, such as `shop`. Another name replaces the release."
	ReleaseNamespace = "The namespace of the release's inventory, and of the objects that name none. Default: the provider's. Another replaces the release."
	Manifests        = "Texts of YAML or JSON, each with any number of objects. They are hidden, since they may hold Secrets: a plan names the objects and fields that change."
	TakeOwnership    = "Take all fields from the tools that wrote the objects before, such as Helm or kubectl, and let the release delete those objects later on."
	CreateNamespace  = "Create the namespace if it does not exist. The namespace does not become part of the release."
	NoHooks          = "Run none of a chart's hooks."
	Objects          = "The release's objects, without hooks and generated names. A key is like `Deployment/web`, `Service/other-namespace/web` or `Certificate.cert-manager.io/tls`."
	State            = "`Ready` once its wait has succeeded. Otherwise `Missing`, `Outdated`, or its state as last seen, such as `Failed`."
	Addresses        = "The addresses of each Service and Ingress, under a key like `Service/web`: the host names or IPs of its load balancer, " +
		"or for a Service of another type its cluster IPs."

	Wait = "Waits until what something else writes exists and is ready: one object, those that a selector matches, " +
		"or those of a Helm release. It never changes the cluster."
	APIVersion    = "The API version of the object or objects, such as `apps/v1`. A selector can do without it."
	Kind          = "The kind, such as `Deployment`. With a selector and no API version it may be any name that kubectl takes, such as `pods` or `all`."
	WaitNamespace = "The namespace of the objects, or of the Helm release. Default: the provider's."
	WaitName      = "The name of one object."
	Triggers      = "Any value. When it changes, the wait runs again."
	Selector      = "A label selector, such as `app=web,tier!=db`, in place of a name. The wait ends once something matches, and all that matches is ready."
	HelmRelease   = "The name of a Helm release, in place of a kind and a name. The wait is for the objects of its newest revision."
)

// syntax matches a word that Markdown would not show as it is.
var syntax = regexp.MustCompile(`[^\s,]*[\[{][^\s,]*`)

// Values says in Markdown what a setting takes.
func Values(setting await.Setting) string {
	return syntax.ReplaceAllString(strings.Replace(setting.Values, "a JSON array", "a list", 1), "`$0`")
}
