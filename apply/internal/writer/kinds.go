package writer

import (
	"context"
	"errors"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/retry"
)

// Kinds asks discovery which resource serves a kind.
type Kinds struct{ connection }

// Finder returns the input with its Resource set, or as it is if the kind need not be served.
type Finder func(context.Context, core.Input) (core.Input, error)

// FindAll asks once for each kind, and passes over skipped inputs.
func (f Finder) FindAll(ctx context.Context, inputs []core.Input) ([]core.Input, error) {
	found := slices.Clone(inputs)
	groups := core.GroupBy(core.Active(inputs), func(i int) schema.GroupVersionKind { return inputs[i].Ref.GroupVersionKind() })
	return found, core.Each(groups, func(group []int) error {
		first, err := f(ctx, inputs[group[0]])
		if err == nil && first.Served() {
			for _, i := range group {
				found[i] = inputs[i].WithResource(first.Resource)
			}
		}
		return err
	})
}

// Find is the Finder for a kind that must be served already.
func (k Kinds) Find(ctx context.Context, in core.Input) (core.Input, error) {
	return k.find(ctx, in, k.cluster.Discovery.Resolve, transient)
}

// WaitFor is the Finder for a kind whose CRD may have just been created. It retries for the grace period.
func (k Kinds) WaitFor(ctx context.Context, in core.Input) (core.Input, error) {
	return k.find(ctx, in, k.cluster.Discovery.Resolve, untilServed)
}

// WaitUnlessDefined is [Kinds.WaitFor], except that a kind with a Definer need not be served yet.
func (k Kinds) WaitUnlessDefined(ctx context.Context, in core.Input) (core.Input, error) {
	if in.Definer == nil {
		return k.WaitFor(ctx, in)
	}
	serverDown := false // an APIService's server may be down until the inputs are applied
	in, err := k.find(ctx, in, k.cluster.Discovery.Resolve, func(err error, _ time.Duration) bool {
		serverDown = retry.Transient(err) && in.Definer.Kind() == core.APIService && k.cluster.Reached()
		return retry.Transient(err) && !serverDown
	})
	if serverDown || errors.Is(err, core.ErrUnknownKind) {
		return in, nil
	}
	return in, err
}

// FindIfServed is the Finder for an object that may exist in any version of its kind, or not at all.
func (k Kinds) FindIfServed(ctx context.Context, in core.Input) (core.Input, error) {
	in, err := k.find(ctx, in, k.cluster.ResolveAnyVersion, transient)
	if errors.Is(err, core.ErrUnknownKind) {
		return in, nil
	}
	return in, err
}

// FindForDeletion is [Kinds.FindIfServed], except that an unknown kind which cannot be a custom one is taken for a typo.
func (k Kinds) FindForDeletion(ctx context.Context, in core.Input) (core.Input, error) {
	in, err := k.FindIfServed(ctx, in)
	if err != nil || in.Served() || in.MayBeCustom() {
		return in, err
	}
	return k.Find(ctx, in)
}

type resolver func(context.Context, schema.GroupVersionKind) (kube.Resource, error)

func (k Kinds) find(ctx context.Context, in core.Input, resolve resolver, again retryRule) (core.Input, error) {
	found := in
	err := k.request(ctx, in, again, func(ctx context.Context) error {
		resource, err := resolve(ctx, in.Ref.GroupVersionKind())
		switch {
		case err == nil:
			found = in.WithResource(resource)
		case apierrors.IsServiceUnavailable(err) && !k.cluster.Reached():
			// The API server may be well, and only this group's own server down.
			_, _ = k.cluster.Discovery.GroupVersions(ctx) // an answer marks the cluster as reached
		}
		return err
	})
	return found, err
}

// NamespacedResources returns all resources that the deletion of a Namespace would empty, except
// Events. If there is an error, the list is incomplete.
func (k Kinds) NamespacedResources(ctx context.Context) (all []kube.Resource, _ error) {
	var versions []schema.GroupVersion
	err := k.retry(ctx, unlessBroken, func(ctx context.Context) (err error) {
		versions, err = k.cluster.Discovery.GroupVersions(ctx)
		return err
	})
	lists, errs := core.Map(versions, func(version schema.GroupVersion) (list []metav1.APIResource, err error) {
		err = k.retry(ctx, unlessBroken, func(ctx context.Context) (err error) {
			list, err = k.cluster.Discovery.Resources(ctx, version)
			return err
		})
		return list, err
	})
	seen := map[schema.GroupResource]bool{}
	for i, list := range lists {
		for _, served := range list {
			resource := versions[i].WithResource(served.Name)
			stored := slices.Contains(served.Verbs, "list") && slices.Contains(served.Verbs, "delete")
			if served.Namespaced && stored && served.Name != "events" && !seen[resource.GroupResource()] {
				seen[resource.GroupResource()] = true
				all = append(all, kube.Resource{GroupVersionResource: resource, Kind: served.Kind})
			}
		}
	}
	return all, errors.Join(err, errors.Join(errs...))
}
