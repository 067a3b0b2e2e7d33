package apply

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/apply/internal/inventory"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/settings"
	"github.com/kubeawait/kubeawait/internal/status"
)

// target is one object to act on. One goroutine at a time uses it.
type target struct {
	ref await.Ref
	// manifest is what to send. Its top level, metadata and annotations are our own;
	// all else is the caller's.
	manifest *unstructured.Unstructured
	resource kube.Resource
	settings settings.Values
	// generated says that the name was made from generateName.
	generated bool
	// skipped says that it is a hook which no deploy runs, and is only reported.
	skipped bool
	// autoscalers is shared by the targets of one input.
	autoscalers *autoscalerIndex
	// entry is what its release's inventory says of it, or nil.
	entry *inventory.Entry

	// index is the place of its Item, in a call on many objects.
	index int
	// live is the object as it was before, if unread is not set; nil if absent.
	live     *unstructured.Unstructured
	unread   bool
	warnings []string
	// definer is the CRD or APIService, in the same input, that provides its kind.
	// aggregated says that it is the latter, since another goroutine may be using it.
	definer    *target
	aggregated bool
	// fence is set on an object that is to be removed from a release.
	fence *fence
	// onRetry may veto another try, which sets abandoned.
	onRetry   func(error) bool
	abandoned bool
}

// newTarget takes an object that has a name.
func newTarget(object *unstructured.Unstructured, namespace string) (*target, error) {
	if object == nil {
		return nil, invalid(await.Ref{}, "no object was given")
	}
	ref := await.RefOf(object)
	ref.Namespace = cmp.Or(ref.Namespace, orDefault(namespace))
	version, err := schema.ParseGroupVersion(ref.APIVersion)
	switch {
	case ref.Kind == "":
		return nil, invalid(await.Ref{}, "the object named %q has no kind", ref.Name)
	case err != nil || version.Version == "":
		return nil, invalid(ref, "apiVersion %q is not like v1 or apps/v1", ref.APIVersion)
	case ref.Name == "":
		return nil, invalid(await.Ref{}, "a %s needs a metadata.name, as a string", ref.Kind)
	}
	metadata := status.Map(object.Object, "metadata")
	if _, ok := metadata["namespace"].(string); !ok && metadata["namespace"] != nil {
		return nil, invalid(ref, "metadata.namespace must be a string: quote it")
	}
	for _, segment := range []string{ref.Name, ref.Namespace} {
		if problems := rest.IsValidPathSegmentName(segment); len(problems) > 0 {
			return nil, invalid(ref, "the name %q %s", segment, problems[0])
		}
	}
	for _, field := range []string{"annotations", "labels"} {
		if _, ok := metadata[field].(map[string]any); !ok && metadata[field] != nil {
			return nil, invalid(ref, "metadata.%s must be a map", field)
		}
		for key, value := range status.Map(metadata, field) {
			if _, ok := value.(string); !ok && value != nil {
				return nil, invalid(ref, "the value of %s in metadata.%s must be a string: quote it", key, field)
			}
		}
	}
	t := &target{ref: ref, manifest: withoutServerFields(object)}
	t.manifest.SetNamespace(ref.Namespace)
	return t, nil
}

// newManifest takes an object that is to be written. The name for a generateName
// is made here and not by the server: so a retry cannot make a second object, an
// inventory can list it beforehand, and its fields are owned as applied ones.
func newManifest(object *unstructured.Unstructured, namespace string) (*target, error) {
	generate := object != nil && object.GetName() == "" && object.GetGenerateName() != ""
	if generate {
		const maxName, suffix = 63, 5
		prefix := object.GetGenerateName()
		object = shallowCopy(object)
		object.SetName(prefix[:min(len(prefix), maxName-suffix)] + rand.String(suffix))
	}
	t, err := newTarget(object, namespace)
	if err != nil {
		return nil, err
	}
	t.generated = generate
	if secret.Is(t.ref) {
		if err := secret.FoldStringData(t.manifest.Object); err != nil {
			return nil, invalid(t.ref, "%v", err)
		}
	}
	return t, nil
}

// check validates the target's settings, and reads those that bear on a write.
func (c *Client) check(t *target, options []await.Option) (err error) {
	if err := c.waiter.Validate(t.manifest, options...); err != nil {
		return err
	}
	if t.settings, err = settings.Parse(settings.Layers{Annotations: t.manifest.GetAnnotations()}); err != nil {
		return invalid(t.ref, "%v", err)
	}
	return nil
}

func (t *target) served() bool { return t.resource.Resource != "" }

func (t *target) key() inventory.Key { return inventory.KeyOf(t.ref) }

func (t *target) setResource(resource kube.Resource) {
	t.resource = resource
	if !resource.Namespaced {
		t.setClusterWide()
	}
	if resource.HasStatus != nil && *resource.HasStatus {
		delete(t.manifest.Object, "status")
	}
}

func (t *target) setClusterWide() {
	t.ref.Namespace = metav1.NamespaceNone
	t.manifest.SetNamespace(metav1.NamespaceNone)
}

// retries returns the rule, subject to the target's veto.
func (t *target) retries(rule retryRule) retryRule {
	return func(err error, elapsed time.Duration) bool {
		if !rule(err, elapsed) {
			return false
		}
		t.abandoned = t.onRetry != nil && !t.onRetry(err)
		return !t.abandoned
	}
}

// hash identifies the manifest's content. It leaves out a Secret's values, which
// could be guessed from it, and what discovery may yet change.
func (t *target) hash() (string, error) {
	content := withoutServerFields(t.manifest)
	content.SetNamespace("")
	delete(content.Object, "status")
	if data := maps.Clone(status.Map(content.Object, "data")); data != nil && secret.Is(t.ref) {
		for key := range data {
			data[key] = ""
		}
		content.Object["data"] = data
	}
	encoded, err := json.Marshal(content.Object)
	if err != nil {
		return "", invalid(t.ref, "it is not JSON: %v", err)
	}
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:16]), nil
}

func (t *target) annotate(key, value string) {
	metadata := status.Map(t.manifest.Object, "metadata")
	if status.Map(metadata, "annotations") == nil {
		metadata["annotations"] = map[string]any{}
	}
	status.Map(metadata, "annotations")[key] = value
}

// stamp adds the hash annotation, and returns the hash.
func (t *target) stamp() (string, error) {
	hash, err := t.hash()
	if err == nil {
		t.annotate(annotations.Hash, hash)
	}
	return hash, err
}

func isHash(s string) bool { return len(s) == 32 && strings.Trim(s, "0123456789abcdef") == "" }
