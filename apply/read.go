package apply

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/fields"
	"github.com/kubeawait/kubeawait/internal/secret"
)

// Get reads the live object. It returns nil, and no error, if the object does not
// exist or its kind is not served. An empty namespace means "default".
func (c *Client) Get(ctx context.Context, ref await.Ref) (*unstructured.Unstructured, error) {
	in, err := core.Parse(ref.Object(), "")
	if err == nil {
		in, err = c.kinds.FindIfServed(ctx, in)
	}
	if err == nil {
		in, err = c.reader.Read(ctx, in, false)
	}
	return in.Live, err
}

// ManifestOf returns a copy of a live object without its status and the fields that
// the server and this package keep in it: the manifest for an import.
func ManifestOf(live *unstructured.Unstructured) *unstructured.Unstructured {
	if live == nil {
		return nil
	}
	manifest := core.WithoutServerFields(live)
	delete(manifest.Object, "status")
	return &unstructured.Unstructured{Object: fields.Copy(manifest.Object).(map[string]any)}
}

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
	ctx, _ = redacting(ctx, c.waiter, Options{Namespace: options.Namespace, Await: options.Await}, manifest)
	in, err := prepareOne(ctx, c.waiter, manifest, Options{Namespace: options.Namespace}, parseNamedManifest, c.kinds.FindIfServed)
	if err != nil {
		return Drift{}, err
	}
	request := options.request(in)
	request.LeaveShared = true // that another tool shares a field is not drift
	found, err := c.writer.Compare(ctx, in, request)
	if err != nil || found.Live == nil {
		return Drift{}, err
	}
	drift := Drift{Live: found.Live, Paths: fields.Diff(found.Wanted, found.Actual)}
	given := core.ShallowCopy(manifest).Object
	if drift.Paths == nil {
		drift.Manifest = &unstructured.Unstructured{Object: fields.Copy(given).(map[string]any)}
		return drift, nil
	}
	if in.IsSecret() {
		_ = secret.FoldStringData(given) // parsing has checked it
	}
	drift.Manifest = &unstructured.Unstructured{Object: fields.Project(given, found.Wanted, found.Actual)}
	if in.IsSecret() {
		secret.UnfoldStringData(drift.Manifest.Object, manifest.Object)
	}
	return drift, nil
}
