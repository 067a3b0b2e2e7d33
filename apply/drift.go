package apply

import (
	"context"
	"errors"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/fields"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/status"
)

// Drift is how the cluster differs from a manifest.
type Drift struct {
	// Live is the object in the cluster. If there is none, all fields are nil.
	Live *unstructured.Unstructured
	// Paths are the fields that a forced write would change. Defaults, another
	// spelling of a quantity and an autoscaler's replicas are not among them.
	Paths []string
	// Manifest is a copy of the manifest as the cluster has it now: the live value
	// stands wherever one has drifted, and all else is as it was given.
	Manifest *unstructured.Unstructured
}

// Drift compares a manifest, which must have a name, with the cluster by a
// server-side dry run. That takes the right to patch the object. Of the options,
// only Namespace, the two field managers and what Await redacts count.
func (c *Client) Drift(ctx context.Context, manifest *unstructured.Unstructured, options WriteOptions) (Drift, error) {
	ctx, _ = c.redacting(ctx, options.Await, options.Namespace, manifest)
	t, err := newNamedManifest(manifest, options.Namespace)
	if err != nil {
		return Drift{}, err
	}
	if err := c.check(t, nil); err != nil {
		return Drift{}, err
	}
	if err := c.locate(ctx, t); err != nil {
		return Drift{}, err
	}
	wanted, live, err := c.compare(ctx, t, options)
	if err != nil || t.live == nil {
		return Drift{}, err
	}
	drift := Drift{Live: t.live, Paths: fields.Diff(wanted, live)}
	given := shallowCopy(manifest).Object
	if drift.Paths == nil {
		drift.Manifest = &unstructured.Unstructured{Object: fields.Copy(given).(map[string]any)}
		return drift, nil
	}
	if secret.Is(t.ref) {
		_ = secret.FoldStringData(given) // newManifest has checked it
	}
	drift.Manifest = &unstructured.Unstructured{Object: fields.Project(given, wanted, live)}
	if secret.Is(t.ref) {
		secret.UnfoldStringData(drift.Manifest.Object, manifest.Object)
	}
	return drift, nil
}

func newNamedManifest(manifest *unstructured.Unstructured, namespace string) (*target, error) {
	t, err := newManifest(manifest, namespace)
	if err == nil && t.generated {
		return nil, invalid(await.Ref{}, "the %s with generateName %q has no name to look for", t.ref.Kind, manifest.GetGenerateName())
	}
	return t, err
}

// compare sets t.live and, unless it is absent, returns what a forced write would
// make of it and what it is, in a form fit to be compared.
func (c *Client) compare(ctx context.Context, t *target, options WriteOptions) (wanted, live map[string]any, err error) {
	const tries = 5
	options.Force, options.DryRun = true, true
	for try := 1; ; try++ {
		if t.live, err = c.get(ctx, t); err != nil || t.live == nil {
			return nil, nil, err
		}
		if t.live.GetAPIVersion() != t.ref.APIVersion {
			return nil, nil, &Error{Ref: t.ref, Reason: ErrUnknownKind, Message: "the cluster serves it as " + t.live.GetAPIVersion() + ", and not as " + t.ref.APIVersion}
		}
		live = t.compared(t.live)
		dry, err := c.serverSideApply(ctx, t, options)
		if e := (*Error)(nil); errors.As(err, &e) && e.invalid {
			// The server will not rehearse a change to an immutable field, which is drift all the same.
			if wanted = fields.Overlay(t.manifest.Object, live).(map[string]any); !fields.Equal(wanted, live) {
				return wanted, live, nil
			}
		}
		if err != nil {
			return nil, nil, err
		}
		wanted = t.compared(dry)
		if spec := status.Map(wanted, "spec"); spec != nil && autoscaled(t.live) {
			if replicas, ok := status.Map(live, "spec")["replicas"]; ok {
				spec["replicas"] = replicas
			}
		}
		// A dry run answers with the version that it began from. If that is not the
		// one that we read, a difference may be someone's write between the two.
		if dry.GetResourceVersion() == t.live.GetResourceVersion() || try == tries || fields.Equal(wanted, live) {
			return wanted, live, nil
		}
	}
}

// autoscaled reports whether a controller, and not a person with kubectl, has set the replicas.
func autoscaled(live *unstructured.Unstructured) bool {
	return slices.ContainsFunc(live.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Subresource == "scale" && !isKubectl(entry.Manager)
	})
}

func isKubectl(manager string) bool { return strings.HasPrefix(manager, "kubectl") }
