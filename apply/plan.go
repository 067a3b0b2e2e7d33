package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/apply/internal/fields"
	"github.com/kubeawait/kubeawait/apply/internal/inventory"
	"github.com/kubeawait/kubeawait/internal/hooks"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/status"
)

var (
	namespaceKind  = schema.GroupKind{Kind: "Namespace"}
	definitionKind = schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}
	apiServiceKind = schema.GroupKind{Group: "apiregistration.k8s.io", Kind: "APIService"}
)

// intake makes a target of an object in the input.
type intake func(object *unstructured.Unstructured, namespace string) (*target, error)

// newReference takes only an object's identity.
func newReference(object *unstructured.Unstructured, namespace string) (*target, error) {
	t, err := newTarget(object, namespace)
	if err == nil {
		t.manifest = t.ref.Object()
	}
	return t, err
}

// skippingHooks has the hooks that no deploy runs only reported. Their kind need not be
// served, and they may share a name with another object.
func skippingHooks(take intake) intake {
	return func(object *unstructured.Unstructured, namespace string) (*target, error) {
		if object == nil || hooks.NotForDeploy(object) == "" {
			return take(object, namespace)
		}
		t, err := newManifest(object, namespace)
		if err == nil {
			t.skipped = true
		}
		return t, err
	}
}

func notSkipped(targets []*target) []*target {
	return slices.DeleteFunc(slices.Clone(targets), func(t *target) bool { return t.skipped })
}

// plan checks the whole input and finds its kinds, by find where no object of the
// input defines them. It returns each distinct object once.
func (c *Client) plan(ctx context.Context, objects []*unstructured.Unstructured, options Options, take intake, find finder) ([]*target, error) {
	targets := make([]*target, len(objects))
	for i, object := range objects {
		t, err := take(object, options.Namespace)
		if err != nil {
			return nil, err
		}
		if err := c.check(t, options.Await); err != nil {
			return nil, err
		}
		targets[i] = t
	}
	link(targets, objects)
	if err := c.findKinds(ctx, notSkipped(targets), find); err != nil {
		return nil, err
	}
	indexAutoscalers(notSkipped(targets)...)
	return distinct(targets)
}

// link sets the definer of each target, by the full objects that they stand for.
func link(targets []*target, objects []*unstructured.Unstructured) {
	definers := map[schema.GroupVersionKind]*target{} // an APIService has no kind
	clusterWide := map[*target]bool{}
	for i, t := range targets {
		spec := status.Map(objects[i].Object, "spec")
		group, _ := spec["group"].(string)
		switch kind := t.kind(); {
		case t.skipped:
		case kind == definitionKind:
			kind, _ := status.Map(spec, "names")["kind"].(string)
			versions, _ := spec["versions"].([]any)
			for _, version := range versions {
				if version, _ := version.(map[string]any); version["served"] == true {
					definers[schema.GroupVersionKind{Group: group, Version: fmt.Sprint(version["name"]), Kind: kind}] = t
				}
			}
			clusterWide[t] = spec["scope"] == "Cluster"
		case kind == apiServiceKind:
			if spec["service"] != nil {
				definers[schema.GroupVersionKind{Group: group, Version: fmt.Sprint(spec["version"])}] = t
			}
		}
	}
	for _, t := range targets {
		gvk := t.ref.GroupVersionKind()
		if t.definer = definers[gvk]; t.definer == nil {
			t.definer, t.aggregated = definers[gvk.GroupVersion().WithKind("")]
		}
		if clusterWide[t.definer] {
			t.setClusterWide()
		}
	}
}

// finder finds the resource of a target.
type finder func(context.Context, *target) error

// required is the finder for a kind that must be served, now or very soon.
func (c *Client) required(ctx context.Context, t *target) error {
	if t.definer == nil {
		return c.resolve(ctx, t, kindPatience)
	}
	if t.aggregated { // its server may be down until this input is applied
		t.onRetry = func(error) bool { return !c.cluster.Reached() }
		defer func() { t.onRetry, t.abandoned = nil, false }()
	}
	err := c.resolve(ctx, t, 0)
	if errors.Is(err, ErrUnknownKind) || t.abandoned {
		return nil
	}
	return err
}

// optional is the finder for objects to delete, whose CRD may have gone before them.
func (c *Client) optional(ctx context.Context, t *target) error {
	group := t.kind().Group // that of a CRD has a dot
	if err := c.locate(ctx, t); err != nil || t.served() || !resources.BuiltIn(group) && strings.Contains(group, ".") {
		return err
	}
	return c.resolve(ctx, t, 0) // a typo
}

// findKinds asks once for each kind.
func (c *Client) findKinds(ctx context.Context, targets []*target, find finder) error {
	groups := groupBy(targets, func(t *target) schema.GroupVersionKind { return t.ref.GroupVersionKind() })
	return eachOrError(groups, func(group []*target) error {
		if err := find(ctx, group[0]); err != nil || !group[0].served() {
			return err
		}
		for _, t := range group[1:] {
			t.setResource(group[0].resource)
		}
		return nil
	})
}

func distinct(targets []*target) (unique []*target, _ error) {
	seen := map[inventory.Key]*target{}
	for _, t := range targets {
		first := seen[t.key()]
		switch {
		case t.skipped:
			unique = append(unique, t)
		case first == nil:
			seen[t.key()] = t
			unique = append(unique, t)
		case hooks.NotForDeploy(first.manifest)+hooks.NotForDeploy(t.manifest) != "": // to be deleted, for which the name will do
		default:
			if paths := fields.Diff(first.manifest.Object, t.manifest.Object); paths != nil {
				return nil, invalid(t.ref, "it is given twice, with different %s", some(paths))
			}
		}
	}
	return unique, nil
}

func (t *target) kind() schema.GroupKind { return t.ref.GroupVersionKind().GroupKind() }

// groupBy keeps the order, both of the groups and within them.
func groupBy[K comparable](targets []*target, key func(*target) K) (groups [][]*target) {
	places := map[K]int{}
	for _, t := range targets {
		i, ok := places[key(t)]
		if !ok {
			i, groups = len(groups), append(groups, nil)
			places[key(t)] = i
		}
		groups[i] = append(groups[i], t)
	}
	return groups
}
