// Package object is the lifecycle of a resource that writes one object: the dry run of its plan, create, update, refresh, import and delete.
package object

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/managed"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

// Resource is a host's resource that writes one object, as planned or as stored.
type Resource struct {
	// Manifest includes a Secret's values. No operation changes it.
	Manifest     *unstructured.Unstructured
	Settings     lifecycle.Settings
	FieldManager string
	Force        bool
	// Holder is the resource's entry among the object's holders, if the host records those.
	Holder string

	// Ref and UID identify the stored object. Ref has no namespace if the kind is cluster-wide.
	Ref await.Ref
	UID types.UID
	// Imported says that the resource has not written the object yet.
	Imported bool
	// WaitFailed says that the last wait failed, or that the last write may or may not have been stored.
	WaitFailed bool
	// WaitSkipped says that the last write was not awaited, so that a refresh must not ask for a wait either.
	WaitSkipped bool
	// LastManagers are the field managers that the last write may have had, the likeliest first. GuessManager says that
	// the state cannot tell. A host that records holders sets neither: the manager of that annotation is the answer.
	LastManagers []string
	GuessManager bool
}

// Manager returns the field manager under which the resource is written.
func (r Resource) Manager() string {
	annotated := strings.TrimSpace(annotations.Get(r.Manifest, "pulumi.com/patchFieldManager"))
	return cmp.Or(annotated, r.FieldManager, apply.DefaultFieldManager)
}

// lastManager returns the field manager that owns what the resource has written, or "".
func (r Resource) lastManager(live, manifest *unstructured.Unstructured) string {
	for _, manager := range r.LastManagers {
		if slices.Contains(managed.Appliers(live), manager) {
			return manager
		}
	}
	if r.GuessManager {
		return managed.LikelyApplier(live, asStored(manifest))
	}
	return ""
}

// prepare returns a copy of a manifest that names the stored object, if there is one, and has no placeholders.
func prepare(h lifecycle.Host, manifest *unstructured.Unstructured, stored await.Ref, live *unstructured.Unstructured) *unstructured.Unstructured {
	manifest = manifest.DeepCopy()
	if stored.Name != "" {
		manifest.SetName(stored.Name)
		manifest.SetNamespace(stored.Namespace)
	}
	dropHolders(manifest) // one that was copied from a cluster must not bring them along
	if h.Unmask != nil {
		h.Unmask(manifest, live)
	}
	return manifest
}

// objectOptions lets the manifest's annotations override the resource's settings.
func objectOptions(op lifecycle.Operation, r Resource) []await.Option {
	return op.AwaitOptions(await.Defaults(r.Settings.Options()...))
}

func writeOptions(op lifecycle.Operation, r Resource) apply.WriteOptions {
	return apply.WriteOptions{Namespace: op.Client.Namespace, FieldManager: r.FieldManager, Force: r.Force, Await: objectOptions(op, r)}
}

// get returns the live object, or nil if there is none.
func get(ctx context.Context, c *lifecycle.Client, ref await.Ref) (*unstructured.Unstructured, error) {
	if ref.Name == "" { // it is yet to be generated
		return nil, nil
	}
	ref.Namespace = cmp.Or(ref.Namespace, c.Namespace)
	return c.Cluster.Get(ctx, ref)
}
