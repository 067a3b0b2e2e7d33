// Package core holds the types that the parts of package apply share. It does no I/O.
package core

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/hooks"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/settings"
	"github.com/kubeawait/kubeawait/internal/status"
	"github.com/kubeawait/kubeawait/internal/wellformed"
)

// DefaultManager is the field manager of a write that names none.
const DefaultManager = "kubeawait"

// The kinds that hold or define other objects.
var (
	Namespace  = schema.GroupKind{Kind: "Namespace"}
	CRD        = schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}
	APIService = schema.GroupKind{Group: "apiregistration.k8s.io", Kind: "APIService"}
)

var job = schema.GroupKind{Group: "batch", Kind: "Job"}

// Input is one object to act on. It is passed by value, and what it points to is never
// modified: a function that learns more about the object returns a copy.
type Input struct {
	// Position is the object's index in the caller's input, if it came from there.
	Position int
	Ref      await.Ref
	// Manifest is what to send.
	Manifest *unstructured.Unstructured
	Settings settings.Values
	// Generated says that the name was made from generateName.
	Generated bool
	// Hook and Order are set for a manifest that is to be applied with others.
	Hook  hooks.Hook
	Order Order
	// Outside marks an object that a manifest depends on, and that is only awaited.
	Outside bool
	// Skipped marks a hook that this call does not run, and only reports, and WhySkipped says why.
	Skipped    bool
	WhySkipped string
	// Expires marks a Job that has been written, and that its TTL may have removed since.
	Expires bool
	// Outcome is what the release's inventory records of a hook or such a Job.
	Outcome Outcome
	// Replaces says that this call has just deleted an earlier object of the name.
	Replaces bool
	// Definer is the CRD or APIService among the inputs that provides the kind, or nil.
	Definer *Input
	// Resource is zero until the kind has been found.
	Resource kube.Resource
	// Live is the object as last read, or nil. Unreadable says that RBAC forbade the read.
	Live       *unstructured.Unstructured
	Unreadable bool
}

// Parse takes an object that has a name. The namespace is for one that names none.
func Parse(object *unstructured.Unstructured, namespace string) (Input, error) {
	if object == nil {
		return Input{}, Invalid(await.Ref{}, "no object was given")
	}
	object = ShallowCopy(object)
	given := status.Field(object.Object, "metadata", "namespace")
	if given == nil || given == "" {
		object.SetNamespace(cmp.Or(namespace, metav1.NamespaceDefault))
	}
	ref, problems := await.RefOf(object), wellformed.Problems(object.Object, "")
	mayQuoteSecret := slices.ContainsFunc(problems, func(e *wellformed.Error) bool { return e.Reason == wellformed.JoinedLine })
	switch {
	case len(problems) > 0 && (ref.Kind == "" || ref.Name == "" || mayQuoteSecret):
		return Input{}, Invalid(await.Ref{}, "%v", problems[0])
	case len(problems) > 0:
		return Input{}, Invalid(ref, "%v", problems[0])
	case ref.Name == "":
		return Input{}, Invalid(await.Ref{}, "a %s needs a metadata.name, as a string", ref.Kind)
	}
	return Input{Ref: ref, Manifest: WithoutServerFields(object)}, nil
}

// ParseManifest takes an object that is to be written. The name for a generateName
// is made here and not by the server: so a retry cannot make a second object, an
// inventory can list it beforehand, and its fields are owned as applied ones.
func ParseManifest(object *unstructured.Unstructured, namespace string) (Input, error) {
	generate := object != nil && object.GetName() == "" && object.GetGenerateName() != ""
	if generate {
		prefix := object.GetGenerateName()
		object = ShallowCopy(object)
		object.SetName(prefix[:min(len(prefix), resources.MaxNamePrefix)] + rand.String(resources.NameSuffix))
	}
	in, err := Parse(object, namespace)
	in.Generated = generate
	if err == nil && in.IsSecret() {
		if err := secret.FoldStringData(in.Manifest.Object); err != nil {
			return Input{}, Invalid(in.Ref, "%v", err)
		}
	}
	return in, err
}

// Reference returns the Input for an object of which only the identity is known.
func Reference(ref await.Ref) Input { return Input{Ref: ref, Manifest: ref.Object()} }

// Key is an object's identity, which is the same in every version of its API group.
type Key struct{ Group, Kind, Namespace, Name string }

// KeyOf returns the identity behind a reference.
func KeyOf(ref await.Ref) Key {
	return Key{ref.GroupVersionKind().Group, ref.Kind, ref.Namespace, ref.Name}
}

// Kind returns the object's group and kind.
func (in Input) Kind() schema.GroupKind { return in.Ref.GroupVersionKind().GroupKind() }

// IsSecret reports whether the object is a Secret.
func (in Input) IsSecret() bool { return secret.Is(in.Ref) }

// RunsToAnEnd reports whether the object is a Job or a Pod, the hooks that Helm waits for.
func (in Input) RunsToAnEnd() bool { return resources.RunsToAnEnd(in.Kind()) }

// Skip returns a copy of a hook that is Skipped. The detail follows its annotation in the message.
func (in Input) Skip(detail string) Input {
	in.Skipped, in.WhySkipped = true, "it is marked "+in.Hook.Mark+detail
	return in
}

// MayBeCustom reports whether a CRD could define the object's kind.
func (in Input) MayBeCustom() bool { return resources.MayBeCustom(in.Kind().Group) }

// Served reports whether the cluster is known to serve the kind.
func (in Input) Served() bool { return in.Resource.Resource != "" }

// ServedRef returns the reference in the version that the cluster was found to serve.
func (in Input) ServedRef() await.Ref {
	if in.Served() {
		in.Ref.APIVersion = in.Resource.GroupVersion().String()
	}
	return in.Ref
}

// Expires reports whether a manifest is that of a Job that is deleted some time after it has finished.
func Expires(manifest *unstructured.Unstructured) bool {
	return manifest.GroupVersionKind().GroupKind() == job && status.Field(manifest.Object, "spec", "ttlSecondsAfterFinished") != nil
}

// Manager returns the field manager to write under, given the caller's choice.
func (in Input) Manager(chosen string) string {
	return cmp.Or(in.Settings.FieldManager, chosen, DefaultManager)
}

// WithResource returns a copy with the Resource set. It drops the namespace of a cluster-wide
// kind, and the status of a kind that has a status subresource.
func (in Input) WithResource(resource kube.Resource) Input {
	in.Resource = resource
	if !resource.Namespaced {
		in = in.WithoutNamespace()
	}
	if _, given := in.Manifest.Object["status"]; given && resource.HasStatus != nil && *resource.HasStatus {
		in.Manifest = ShallowCopy(in.Manifest)
		delete(in.Manifest.Object, "status")
	}
	return in
}

// WithoutNamespace returns a copy for a cluster-wide kind.
func (in Input) WithoutNamespace() Input {
	in.Ref.Namespace, in.Manifest = "", ShallowCopy(in.Manifest)
	in.Manifest.SetNamespace("")
	return in
}

// WithAnnotation returns a copy whose manifest has the annotation, unless the value is empty.
func (in Input) WithAnnotation(key, value string) Input {
	if value != "" {
		in.Manifest = ShallowCopy(in.Manifest)
		annotations.Set(in.Manifest, key, value)
	}
	return in
}

// Hash identifies the manifest's content. It leaves out a Secret's values, which
// could be guessed from it, and the namespace and status, which [Input.WithResource] may drop.
func (in Input) Hash() (string, error) {
	content := WithoutServerFields(in.Manifest)
	content.SetNamespace("")
	delete(content.Object, "status")
	if data, ok := content.Object["data"].(map[string]any); ok && in.IsSecret() {
		blank := maps.Clone(data)
		for key := range blank {
			blank[key] = ""
		}
		content.Object["data"] = blank
	}
	encoded, err := json.Marshal(content.Object)
	if err != nil {
		return "", Invalid(in.Ref, "it is not JSON: %v", err)
	}
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:16]), nil
}

// WithHash returns a copy whose manifest is annotated with its Hash.
func (in Input) WithHash() (Input, error) {
	hash, err := in.Hash()
	return in.WithAnnotation(annotations.Hash, hash), err
}

// Redact returns a server's message about the object as it may be shown.
func (in Input) Redact(ctx context.Context, message string) string {
	if in.IsSecret() {
		message = secret.Of(in.Manifest).And(secret.Of(in.Live)).Hide(message)
	}
	return secret.Line(ctx, message)
}
