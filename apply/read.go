package apply

import (
	"context"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/internal/managed"
	"github.com/kubeawait/kubeawait/internal/secret"
)

const (
	// listFrom is the fewest objects of one kind in one namespace that are worth a list.
	listFrom = 8
	// listWaste is the most objects that a list may bring for each that is wanted.
	listWaste = 4
)

// readAll sets each target's live object, with its managedFields trimmed. If reading is
// optional, one that is forbidden is marked unread.
func (c *Client) readAll(ctx context.Context, targets []*target, optional bool) error {
	type place struct {
		resource  schema.GroupVersionResource
		namespace string
	}
	groups := groupBy(targets, func(t *target) place { return place{t.resource.GroupVersionResource, t.ref.Namespace} })
	each(groups, func(i int, group []*target, _ func()) {
		if len(group) >= listFrom && group[0].served() && !secret.Is(group[0].ref) {
			groups[i] = c.readListed(ctx, group)
		}
	})
	return eachOrError(slices.Concat(groups...), func(t *target) error {
		err := c.readBefore(ctx, t, optional)
		if t.live != nil {
			managed.Trim(t.live)
		}
		return err
	})
}

// readListed reads objects of one kind and namespace from a list. It returns those
// that are still to be read, if the list fails or is mostly of other objects.
func (c *Client) readListed(ctx context.Context, group []*target) []*target {
	wanted := make(map[string]*target, len(group))
	for _, t := range group {
		wanted[t.ref.Name] = t
	}
	budget := int64(listWaste * len(group))
	request := metav1.ListOptions{Limit: min(pageSize, budget)}
	for {
		var page *unstructured.UnstructuredList
		if c.call(ctx, never, func(ctx context.Context) (err error) {
			page, err = c.resource(group[0]).List(ctx, request)
			return err
		}) != nil {
			break
		}
		for _, item := range page.Items {
			if t := wanted[item.GetName()]; t != nil {
				delete(wanted, t.ref.Name)
				t.live = &unstructured.Unstructured{Object: item.Object}
				managed.Trim(t.live)
			}
		}
		if request.Continue = page.GetContinue(); request.Continue == "" || len(wanted) == 0 {
			return nil
		}
		budget -= int64(len(page.Items))
		if left := page.GetRemainingItemCount(); budget <= 0 || left != nil && *left > budget {
			break
		}
	}
	return slices.Collect(maps.Values(wanted))
}
