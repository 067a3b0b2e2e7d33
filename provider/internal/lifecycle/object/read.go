package object

import (
	"context"
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

// Found is what a refresh or an import found.
type Found struct {
	// Live is nil if the object is gone, or another has taken its name. The host then drops the resource.
	Live *unstructured.Unstructured
	// Manifest is to replace the stored one, unless it is nil. It includes a Secret's values.
	Manifest *unstructured.Unstructured
	// Holder is the one that an imported resource takes over, if any.
	Holder string
	// Result says whether the object is ready. Its warnings name the annotations that were ignored.
	Result await.Result
}

// Read is a refresh or, for a resource with no Manifest, an import. It checks readiness, and writes nothing.
// A manifest that has drifted is returned with the cluster's values, so that the next plan shows the way back.
func Read(ctx context.Context, op lifecycle.Operation, r Resource) (Found, error) {
	ctx, cancel := context.WithTimeout(ctx, lifecycle.ReadLimit)
	defer cancel()
	live, err := get(ctx, op.Client, r.Ref)
	seenBefore := r.UID != "" || r.Holder != ""
	if live == nil || seenBefore && !owns(op.Client.Host, r, live) {
		return Found{}, err
	}
	found := Found{Live: live}
	if r.Manifest == nil {
		found.Manifest, found.Holder = imported(live)
	} else {
		found.Manifest, err = drift(ctx, op, r, live)
	}
	if errors.Is(err, context.Canceled) {
		return Found{}, err
	} else if err != nil { // a plan often runs without the right to patch, which a dry run takes
		op.Warn("Drift not checked", err.Error())
	}
	options := objectOptions(op, r)
	if r.WaitSkipped {
		options = append(options, await.Skip())
	}
	found.Result, err = op.Look(ctx, live, options)
	return found, err
}

// Exists reports whether the cluster has a stored resource's object, and not only another of its name.
func Exists(ctx context.Context, op lifecycle.Operation, r Resource) (bool, error) {
	live, err := get(ctx, op.Client, r.Ref)
	return live != nil && owns(op.Client.Host, r, live), err
}

func imported(live *unstructured.Unstructured) (manifest *unstructured.Unstructured, lastHolder string) {
	manifest = apply.ManifestOf(live)
	if secret.Is(live) { // kapp keeps a copy of the values here
		annotations.Remove(manifest, "kapp.k14s.io/original")
	}
	dropHolders(manifest)
	dropInvalidSettings(manifest)
	holders := holdersOf(live)
	if len(holders) > 0 {
		lastHolder = holders[len(holders)-1]
	}
	return manifest, lastHolder
}

// drift returns the resource's manifest with the cluster's values, or nil if they are the same.
func drift(ctx context.Context, op lifecycle.Operation, r Resource, live *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	ctx, cancel := context.WithTimeout(ctx, lifecycle.DriftLimit)
	defer cancel()
	manifest, options := prepare(op.Client.Host, r.Manifest, r.Ref, live), writeOptions(op, r)
	dropInvalidSettings(manifest) // an earlier refresh may have copied one
	options.FormerFieldManager = r.lastManager(live, manifest)
	drift, err := op.Client.Cluster.Drift(ctx, withHolder(manifest, r.Holder), options)
	if !slices.ContainsFunc(drift.Paths, func(path string) bool { return !strings.Contains(path, annotations.PulumiClaim) }) {
		return nil, err
	}
	if op.Client.Host.ValidatesStored {
		dropInvalidSettings(drift.Manifest)
	}
	// Take out again what was added to the stored manifest.
	dropHolders(drift.Manifest)
	for _, field := range []string{"name", "namespace"} {
		unstructured.RemoveNestedField(drift.Manifest.Object, "metadata", field)
		if value, given, _ := unstructured.NestedString(r.Manifest.Object, "metadata", field); given {
			_ = unstructured.SetNestedField(drift.Manifest.Object, value, "metadata", field) // metadata is a map
		}
	}
	return drift.Manifest, nil
}
