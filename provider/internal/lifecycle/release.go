package lifecycle

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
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

// Record is what a host stores of a release beside its inputs, as JSON. It holds no secret.
type Record struct {
	// Holder is what the inventory says for as long as the release is this resource's.
	Holder string `json:"holder"`
	// Imported says that no apply has succeeded since an import, which found ImportedFrom in the inventory.
	Imported     bool   `json:"imported,omitempty"`
	ImportedFrom string `json:"importedFrom,omitempty"`
	// Manager is the field manager of the last apply that succeeded. It is empty while an install has not.
	Manager string `json:"manager,omitempty"`
	// Failed makes the next run apply again. Unready makes it wait again, since a refresh has found
	// an object unready. Only a run clears them: a crashing pod can look healthy for a moment.
	Failed  bool `json:"failed,omitempty"`
	Unready bool `json:"unready,omitempty"`
	// Confirmed says that no verdict rests on silence or on skip.
	Confirmed bool `json:"confirmed,omitempty"`
	// Members has neither hooks nor objects whose names are generated.
	Members []Member `json:"members"`
}

// Ready reports whether the cluster holds the release as it was asked for, and every object is ready.
func (r Record) Ready() bool {
	return !r.Failed && !r.Unready && !slices.ContainsFunc(r.Members, func(m Member) bool { return m.State != Ready })
}

// NeedsRun reports whether there is something to do, even if no input has changed.
func (r Record) NeedsRun() bool { return r.Imported || !r.Ready() }

// holds reports whether a release in the cluster is the resource's.
func (r Record) holds(found *apply.Release) bool {
	return found.Holder == r.Holder || r.Imported && found.Holder == r.ImportedFrom
}

// drifted returns the objects that were last seen to differ from their manifests, or to have none.
func (r Record) drifted() (refs []await.Ref) {
	for _, m := range r.Members {
		if m.Drift != "" {
			refs = append(refs, m.Ref)
		}
	}
	return refs
}

const (
	pulumiHolder    = "pulumi-"
	terraformHolder = "terraform-"
	// notStored holds a release while Terraform creates it. After a failure the state lacks the
	// resource, since Terraform would destroy a tainted one, and the next Create goes by this.
	notStored = terraformHolder + "not-in-the-state"
)

// newReleaseHolder returns a [Record.Holder]. Only Pulumi has a URN.
func (h Host) newReleaseHolder(urn string) string {
	if h.RecordsHolders {
		return pulumiHolder + NewHolder(urn)
	}
	return terraformHolder + rand.Text()
}

// mayAdopt reports whether a Create under a new holder may go on with a release that exists: one that
// an earlier attempt has made, or in Pulumi the resource that this one replaces.
func (h Host) mayAdopt(found *apply.Release, holder string) bool {
	if h.RecordsHolders {
		return strings.HasPrefix(found.Holder, holder[:strings.LastIndex(holder, "-")+1])
	}
	return found.Holder == notStored
}

// HeldError is the refusal to create or update a release that is someone else's.
type HeldError struct {
	ID ReleaseID
	// Stored says that it was the resource's before.
	Stored bool
	holder string
}

func (e *HeldError) Error() string {
	manager := "the kubeawait command or another program"
	switch {
	case strings.HasPrefix(e.holder, pulumiHolder):
		manager = "another resource of a Pulumi stack"
	case strings.HasPrefix(e.holder, terraformHolder):
		manager = "another resource of a Terraform configuration"
	}
	if e.Stored {
		return fmt.Sprintf("the release %s is now managed by %s", e.ID, manager)
	}
	return fmt.Sprintf("the release %s already exists, and is managed by %s", e.ID, manager)
}
