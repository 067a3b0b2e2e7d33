// Package wait is the lifecycle of a resource that only waits: for one object, for those that a selector matches, or for a Helm release.
package wait

import (
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/text"
	"github.com/kubeawait/kubeawait/internal/wellformed"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

// Target is what a resource that only waits is for: the object that Ref names, the objects
// of its kind that a Selector matches, or those of a HelmRelease in its namespace.
type Target struct {
	await.Ref
	Selector, HelmRelease string
}

// IsMany reports whether the target is a selector or a Helm release.
func (t Target) IsMany() bool { return t.Selector != "" || t.HelmRelease != "" }

// ID is [apply.ID] for any target.
func (t Target) ID() string {
	switch {
	case t.HelmRelease != "":
		return "namespace=" + t.Namespace + ",helmRelease=" + t.HelmRelease
	case t.Selector != "":
		return "namespace=" + t.Namespace + ",kind=" + t.kindName() + ",selector=" + t.Selector
	}
	return apply.ID(t.Ref)
}

// NamespaceOfMany returns the namespace in the ID of a selector or a Helm release, and "" for any other ID.
func NamespaceOfMany(id string) string {
	first, _, _ := strings.Cut(id, ",")
	if namespace, found := strings.CutPrefix(first, "namespace="); found {
		return namespace
	}
	return ""
}

// kindName returns the kind as kubectl takes it.
func (t Target) kindName() string {
	if t.APIVersion == "" {
		return t.Kind
	}
	version, _ := schema.ParseGroupVersion(t.APIVersion) // Problems has checked it
	return strings.TrimSuffix(t.Kind+"."+version.Version+"."+version.Group, ".")
}

// Problems checks the parts that are known. The fields are apiVersion, kind, namespace, name, selector and
// helmRelease, and rename gives the host's names for them. One that is set and not known may yet prove to be null.
func (t Target) Problems(given func(field string) (set, known bool), rename func(field string) string) (problems []lifecycle.Problem) {
	mayHave := func(field string) bool { set, _ := given(field); return set }
	has := func(field string) bool { set, known := given(field); return set && known }
	add := func(field, reason string) {
		problems = append(problems, lifecycle.Problem{Field: field, Reason: reason})
	}
	var required, forbidden []string
	mode := "name"
	switch {
	case has("helmRelease"):
		mode, forbidden = "helmRelease", []string{"name", "selector", "apiVersion", "kind"}
	case has("selector"):
		mode, required, forbidden = "selector", []string{"kind"}, []string{"name"}
	case has("name"):
		required = []string{"apiVersion", "kind"}
	case !mayHave("name") && !mayHave("selector") && !mayHave("helmRelease"):
		add("name", "is required, unless "+rename("selector")+" or "+rename("helmRelease")+" is set")
	}
	for _, field := range required {
		if !mayHave(field) {
			add(field, "is required with "+rename(mode))
		}
	}
	for _, field := range forbidden {
		if has(field) {
			add(field, "does not go with "+rename(mode))
		}
	}
	if _, err := labels.Parse(t.Selector); err != nil {
		add("selector", text.Line("is not like app=web,tier!=db: "+err.Error()))
	}
	if t.Selector != "" && strings.TrimSpace(t.Selector) == "" {
		add("selector", "is blank, and so would match everything")
	}
	if mayHave("selector") && t.APIVersion == "" { // then it may be a plural or a category
		t.Kind = ""
	}
	return append(problems, refProblems(t.Ref)...)
}

// refProblems checks the object that a wait names, but for its empty parts. Field is apiVersion, kind, namespace or name.
func refProblems(ref await.Ref) (problems []lifecycle.Problem) {
	for _, malformed := range wellformed.Problems(ref.Object().Object, "") {
		if malformed.Reason != wellformed.Missing {
			problems = append(problems, lifecycle.Problem{Field: strings.TrimPrefix(malformed.Field(), "metadata."), Reason: malformed.Reason})
		}
	}
	return problems
}
