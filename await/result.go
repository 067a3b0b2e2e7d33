package await

import (
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/text"
)

// Ref names an object. Namespace is ignored for a cluster-wide kind.
type Ref struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
}

// RefOf returns the reference to an object.
func RefOf(object *unstructured.Unstructured) Ref {
	return Ref{APIVersion: object.GetAPIVersion(), Kind: object.GetKind(), Namespace: object.GetNamespace(), Name: object.GetName()}
}

// String returns "Kind namespace/name", or "Kind name", in a form that is safe to print.
func (r Ref) String() string {
	if r.Namespace == "" {
		return text.Line(r.Kind + " " + r.Name)
	}
	return text.Line(r.Kind + " " + r.Namespace + "/" + r.Name)
}

// GroupVersionKind returns the reference's kind.
func (r Ref) GroupVersionKind() schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(r.APIVersion, r.Kind)
}

// Object returns an object that holds nothing but the reference, for
// [Client.Read] and [Client.Delete].
func (r Ref) Object() *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetAPIVersion(r.APIVersion)
	object.SetKind(r.Kind)
	object.SetNamespace(r.Namespace)
	object.SetName(r.Name)
	return object
}

// Progress is where a wait stands. Its text is redacted and safe to print.
type Progress struct {
	Ref     Ref
	State   awaiters.State
	Message string
	// Done and Total measure progress. Total is 0 where there is no measure.
	Done, Total int
	Warnings    []string
	// Causes lists what is wrong now, worst first, without logs or the output of probes.
	Causes []awaiters.Cause
	// Elapsed is the time since the wait began.
	Elapsed time.Duration
}

// String returns the message and the worst trouble, as one line.
func (p Progress) String() string {
	if len(p.Causes) == 0 || strings.Contains(p.Message, p.Causes[0].Summary) {
		return p.Message
	}
	return p.Message + "; " + p.Causes[0].Summary
}

// Result is how a wait ended, or what [Client.Read] or [Judge] found.
type Result struct {
	Progress
	// Object is the last version seen, or else the one that was given. On success it is the version that met the rule.
	// It has no managedFields without [KeepManagedFields]. It belongs to the caller and is not redacted. It is nil only if
	// the given object was unusable, or if [Client.For] never saw one.
	Object *unstructured.Unstructured
	// Confirmed says that the cluster showed the object to be Ready or Gone. It is false if the object passed without such
	// evidence: the wait was skipped, no controller reported on it, or RBAC hid what would have shown it.
	Confirmed bool
	// Rule names the setting, the entry of a catalogue or the convention that decided, where there was a choice.
	Rule string

	err *Error
}

// Err returns nil if the object is ready, suspended on purpose, or gone after a
// deletion. Otherwise it returns the [*Error] that says why not.
func (r Result) Err() error {
	if r.err == nil {
		return nil
	}
	return r.err
}
