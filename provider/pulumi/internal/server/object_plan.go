package server

import (
	"fmt"
	"maps"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

// check needs no cluster, so a preview works before the cluster or the CRD exists.
func (o objects) check(news resource.PropertyMap) (resource.PropertyMap, []*rpc.CheckFailure) {
	f := checkProperties(news, objectProperties(), "manifest")
	if news.HasValue(keySecretData) {
		news[keySecretData] = hide(news[keySecretData])
	}
	value := revealed(news["manifest"])
	if !value.HasValue() {
		return news, f
	}
	news["manifest"] = hideSecretValues(news["manifest"])
	switch {
	case value.IsComputed():
	case !value.IsObject():
		f.add("manifest", "want one object as a map with apiVersion, kind and metadata, not a list or text")
	default:
		f.checkManifest(toObject(value), o.options(news))
		f.checkSecret(news)
	}
	return news, f
}

func (f *failures) checkManifest(manifest *unstructured.Unstructured, options []await.Option) {
	const example = "want a string, such as "
	if version, _ := manifest.Object["apiVersion"].(string); !isAPIVersion(version) {
		f.add("manifest.apiVersion", example+"apps/v1")
	}
	if manifest.GetKind() == "" {
		f.add("manifest.kind", example+"Deployment")
	}
	if manifest.Object["metadata"] == unknown {
		return
	}
	if manifest.GetName() == "" && manifest.GetGenerateName() == "" {
		f.add("manifest.metadata.name", example+"web, or a generateName")
	}
	metadata, _ := manifest.Object["metadata"].(map[string]any)
	if namespace := metadata["namespace"]; namespace != nil && !isString(namespace) {
		f.add("manifest.metadata.namespace", example+"shop")
	}
	for _, field := range []string{"labels", "annotations"} {
		entries, isMap := metadata[field].(map[string]any)
		if !isMap && metadata[field] != nil && metadata[field] != unknown {
			f.add("manifest.metadata."+field, "want a map of strings")
		}
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if entries[key] == unknown || entries[key] == nil {
				delete(entries, key)
			} else if !isString(entries[key]) {
				f.add(fmt.Sprintf("manifest.metadata.%s[%q]", field, key), "want a string: put the value in quotes")
			}
		}
	}
	if len(*f) > 0 {
		return
	}
	// The settings are in the annotations; the rest may hold unknowns of the wrong type.
	bare := await.RefOf(manifest).Object()
	bare.SetAnnotations(manifest.GetAnnotations())
	f.addInvalid("manifest.metadata.annotations", await.Validate(bare, options...))
}

func isString(value any) bool {
	_, ok := value.(string)
	return ok
}

func isAPIVersion(text string) bool {
	version, err := schema.ParseGroupVersion(text)
	return err == nil && version.Version != "" && (version.Group != "" || text == "v1" || text == unknown)
}

func (o objects) replaces(old state, news resource.PropertyMap) replacement {
	if revealed(news["manifest"]).IsComputed() {
		return replacement{undecided: []string{"manifest"}}
	}
	before, after := manifestOf(old.inputs), manifestOf(news)
	// An imported manifest names its namespace whether or not the original did.
	namespace := o.config.namespaceAfter(old.ref, before.GetNamespace() != "" && !old.imported)
	change := apply.Change{Stored: old.ref, Old: before, New: after, Imported: old.imported, Namespace: namespace, Unknown: unknown}
	refusal := lifecycle.RefuseReplacement(change, o.config.connection(), "pulumi up --refresh")
	if refusal != nil {
		return replacement{deleteFirst: true, onlyOnRequest: fmt.Errorf("%s. %s\n\nTo replace the object all the same, "+
			"set the option deleteBeforeReplace and run pulumi up --replace with this resource's URN", refusal.Summary, refusal.Advice)}
	}
	found := apply.Replaces(change)
	if old.imported && after.GetNamespace() == "" && slices.Contains(found.Paths, "metadata.namespace") {
		return replacement{refusal: fmt.Errorf("%s was imported, but its manifest names no namespace and the provider's is %s: "+
			"set metadata.namespace to %s to keep the object, or to another to replace it", old.ref, namespace, old.ref.Namespace)}
	}
	inManifest := func(paths []string) (full []string) {
		for _, path := range paths {
			full = append(full, "manifest."+path)
			if (within(path, "data") || within(path, "stringData")) && (old.inputs.HasValue(keySecretData) || news.HasValue(keySecretData)) {
				full = append(full, keySecretData)
			}
		}
		return full
	}
	// deleteFirst also holds for a replacement that the program asks for with replaceOnChanges.
	generated := after.GetName() == "" && after.GetGenerateName() != ""
	return replacement{paths: inManifest(found.Paths), undecided: inManifest(found.Undecided), deleteFirst: !found.Identity && !generated}
}
