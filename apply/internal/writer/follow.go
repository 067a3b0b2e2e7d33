package writer

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/clock"
)

const (
	// maxSilence is how long a silent watch is trusted.
	maxSilence = 20 * time.Second
	// pollInterval is the pause between two lists where a watch is forbidden, or fails.
	pollInterval = time.Second
)

// Follow shows look all the objects of a listing, at once and after each change, until look is done or fails.
// It lists them anew each time, so it suits a few objects that seldom change.
func (r Reader) Follow(ctx context.Context, listing core.Listing, look func([]*unstructured.Unstructured) (done bool, _ error)) error {
	for {
		var objects []*unstructured.Unstructured
		var version string
		collect := eachItem(func(object *unstructured.Unstructured) { objects = append(objects, object) })
		err := r.pages(ctx, listing, pageSize, transient, func(p *page) bool {
			version = p.GetResourceVersion()
			return collect(p)
		})
		if err != nil {
			return r.explain(ctx, core.Input{}, err, false)
		}
		if done, err := look(objects); done || err != nil {
			return err
		}
		if !r.awaitChange(ctx, listing, version) && clock.Sleep(ctx, r.clock, pollInterval) != nil {
			return core.ContextError(ctx)
		}
	}
}

// awaitChange watches from a list's resourceVersion. It returns false if the watch fails, ends or stays silent.
func (r Reader) awaitChange(ctx context.Context, listing core.Listing, version string) bool {
	ctx, cancel := clock.WithTimeout(ctx, r.clock, maxSilence)
	defer cancel()
	options := metav1.ListOptions{LabelSelector: listing.Labels, FieldSelector: listing.Fields, ResourceVersion: version}
	events, err := r.cluster.WatchMetadata(ctx, listing.Resource, listing.Namespace, options)
	if err != nil {
		return false
	}
	defer events.Close()
	kind, _, err := events.Decode()
	return err == nil && kind != watch.Error
}
