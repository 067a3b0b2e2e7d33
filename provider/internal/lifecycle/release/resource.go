// Package release is the lifecycle of a resource that applies many objects as one release: plan, dry run, create, update, refresh,
// import and delete. A host stores the texts of the manifests and a [Record].
package release

import (
	"cmp"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/provider/internal/contents"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

// Resource is a host's resource that applies many objects as one release, as planned or as stored.
type Resource struct {
	ID
	// Texts are the input manifests. An imported release has none until its first apply.
	Texts        []contents.Text
	Settings     lifecycle.Settings
	FieldManager string
	// These are as in [apply.Options].
	Force, TakeOwnership, CreateNamespace, NoHooks, NoCheck bool
	// Predecessors are the stored releases that a planned one replaces, as far as Pulumi has shown them.
	Predecessors []Predecessor
	// Record is zero for a planned release.
	Record Record
}

// ID identifies a release. A part that is not known yet is empty.
type ID struct{ Namespace, Name string }

// String returns the ID under which a host stores and imports the release.
func (id ID) String() string { return id.Namespace + "/" + id.Name }

// ParseID is the reverse of [ID.String].
func ParseID(text string) (ID, error) {
	namespace, name, _ := strings.Cut(text, "/")
	id := ID{namespace, name}
	if namespace == "" || name == "" || id.problems() != nil {
		return ID{}, fmt.Errorf("the ID %q is not a release's namespace and name, as in shop/web", text)
	}
	return id, nil
}

func (id ID) problems() (problems []lifecycle.Problem) {
	const reason = "must be up to 63 lower-case letters, digits and inner dashes, such as shop-eu"
	for _, part := range [][2]string{{"name", id.Name}, {"namespace", id.Namespace}} {
		if part[1] != "" && len(validation.IsDNS1123Label(part[1])) > 0 {
			problems = append(problems, lifecycle.Problem{Field: part[0], Reason: reason, Message: part[0] + " " + reason})
		}
	}
	return problems
}

// Problems needs no cluster, and passes what is not known yet.
func (r Resource) Problems() []lifecycle.Problem {
	problems := r.problems()
	add := func(message string) {
		problems = append(problems, lifecycle.Problem{Field: "manifests", Reason: message, Message: message, Sensitive: true})
	}
	held, err := r.contents()
	if err != nil {
		add(err.Error())
	}
	hide := redactorOf(held)
	for _, o := range held.Objects {
		for _, problem := range (lifecycle.Inputs{Manifest: o.Unstructured}).Problems() {
			add(hide.Line(fmt.Sprintf("%s:%d: %s", o.File, o.Line, problem.Message)))
		}
	}
	return problems[:min(len(problems), lifecycle.MaxReported)]
}

func (r Resource) contents() (contents.Contents, error) { return contents.Read(r.Texts, r.Namespace) }

// earlierContents are those of a stored release. Texts that a later kubeawait refuses must not keep it from being changed or deleted.
func (r Resource) earlierContents() contents.Contents {
	held, _ := r.contents()
	return held
}

// Manager returns the field manager under which the release is written.
func (r Resource) Manager() string { return cmp.Or(r.FieldManager, apply.DefaultFieldManager) }

// redactorOf hides the secrets of some versions of a release.
func redactorOf(versions ...contents.Contents) (hide secret.Redactor) {
	for _, held := range versions {
		hide = hide.And(secret.In(held.Secrets()...))
	}
	return hide
}

// placeIn returns a function that gives the text and line of an object's manifest, or "" if it has none.
func placeIn(held contents.Contents) lifecycle.Locate {
	return func(ref await.Ref) string {
		o := held.Find(ref)
		if o == nil {
			return ""
		}
		return fmt.Sprintf("%s:%d", o.File, o.Line)
	}
}
