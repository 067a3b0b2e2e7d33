package lifecycle

import (
	"cmp"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/provider/internal/contents"
)

// Release is a host's resource that applies many objects as one release, as planned or as stored.
type Release struct {
	ReleaseID
	// Texts are the input manifests. An imported release has none until its first apply.
	Texts        []contents.Text
	Settings     Settings
	FieldManager string
	// These are as in [apply.Options].
	Force, TakeOwnership, CreateNamespace, NoHooks, NoCheck bool
	// URN is that of a Pulumi resource. Predecessors are the holders of those that a planned one replaces, as far as Pulumi has shown them.
	URN          string
	Predecessors []string
	// Record is zero for a planned release.
	Record Record
}

// ReleaseID identifies a release. A part that is not known yet is empty.
type ReleaseID struct{ Namespace, Name string }

// String returns the ID under which a host stores and imports the release.
func (id ReleaseID) String() string { return id.Namespace + "/" + id.Name }

// ParseReleaseID is the reverse of [ReleaseID.String].
func ParseReleaseID(text string) (ReleaseID, error) {
	namespace, name, _ := strings.Cut(text, "/")
	id := ReleaseID{namespace, name}
	if namespace == "" || name == "" || id.problems() != nil {
		return ReleaseID{}, fmt.Errorf("the ID %q is not a release's namespace and name, as in shop/web", text)
	}
	return id, nil
}

func (id ReleaseID) problems() (problems []Problem) {
	const reason = "must be up to 63 lower-case letters, digits and inner dashes, such as shop-eu"
	for _, part := range [][2]string{{"name", id.Name}, {"namespace", id.Namespace}} {
		if part[1] != "" && len(validation.IsDNS1123Label(part[1])) > 0 {
			problems = append(problems, Problem{Field: part[0], Reason: reason, Message: part[0] + " " + reason})
		}
	}
	return problems
}

// Problems needs no cluster, and passes what is not known yet.
func (r Release) Problems() []Problem {
	problems := r.problems()
	add := func(message string) {
		problems = append(problems, Problem{Field: "manifests", Reason: message, Message: message, Sensitive: true})
	}
	held, err := r.contents()
	if err != nil {
		add(err.Error())
	}
	hide := redactorOf(held)
	for _, o := range held.Objects {
		for _, problem := range (Inputs{Manifest: o.Unstructured}).Problems() {
			add(hide.Line(fmt.Sprintf("%s:%d: %s", o.File, o.Line, problem.Message)))
		}
	}
	return problems[:min(len(problems), maxReported)]
}

func (r Release) contents() (contents.Contents, error) { return contents.Read(r.Texts, r.Namespace) }

// earlierContents are those of a stored release. Texts that a later kubeawait refuses must not keep it from being changed or deleted.
func (r Release) earlierContents() contents.Contents {
	held, _ := r.contents()
	return held
}

// Manager returns the field manager under which the release is written.
func (r Release) Manager() string { return cmp.Or(r.FieldManager, apply.DefaultFieldManager) }
