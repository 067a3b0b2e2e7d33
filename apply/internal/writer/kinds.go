package writer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/resources"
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
	mayBeCustom := !resources.BuiltIn(in.Kind().Group) && strings.Contains(in.Kind().Group, ".")
	if err != nil || in.Served() || mayBeCustom {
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

// FindByName finds a kind by any name that kubectl takes.
func (k Kinds) FindByName(ctx context.Context, name string) (found kube.Resource, _ error) {
	word, qualifier, qualified := strings.Cut(strings.ToLower(name), ".")
	err := k.retry(ctx, untilServed, func(ctx context.Context) (err error) {
		if !qualified { // most names are found without the list of groups
			for _, gv := range []schema.GroupVersion{{Version: "v1"}, {Group: "apps", Version: "v1"}} {
				found, err = k.search(ctx, word, gv)
				if !meta.IsNoMatchError(err) {
					return err
				}
			}
		}
		all, err := k.cluster.Discovery.GroupVersions(ctx)
		if err != nil {
			return err
		}
		if qualified {
			all = qualifiedBy(all, qualifier)
		}
		found, err = k.search(ctx, word, all...)
		if retry.Transient(err) && !qualified { // a broken aggregated API must not make a typo hang
			return &meta.NoKindMatchError{}
		}
		return err
	})
	if meta.IsNoMatchError(err) && !errors.Is(err, context.Canceled) {
		message := fmt.Sprintf("the cluster serves no kind named %q; check the spelling, or install its CRD", name)
		return found, &core.Error{Reason: core.ErrUnknownKind, Message: message}
	}
	return found, k.explain(ctx, core.Input{}, err, false)
}

// qualifiedBy picks by "version.group", by "group", or else by the start of a group.
func qualifiedBy(all []schema.GroupVersion, qualifier string) []schema.GroupVersion {
	exact, others := core.Partition(all, func(gv schema.GroupVersion) bool {
		return gv.Group == qualifier || gv.Version+"."+gv.Group == qualifier || gv.Group == "" && gv.Version == qualifier
	})
	partial, _ := core.Partition(others, func(gv schema.GroupVersion) bool { return strings.HasPrefix(gv.Group, qualifier) })
	return append(exact, partial...)
}

// search returns the first kind that has the name, or else the short name.
func (k Kinds) search(ctx context.Context, word string, versions ...schema.GroupVersion) (kube.Resource, error) {
	lists, errs := core.Map(versions, func(gv schema.GroupVersion) ([]metav1.APIResource, error) {
		return k.cluster.Discovery.Resources(ctx, gv)
	})
	for _, matches := range []func(metav1.APIResource) bool{
		func(r metav1.APIResource) bool {
			return r.Name == word || r.SingularName == word || strings.ToLower(r.Kind) == word
		},
		func(r metav1.APIResource) bool { return slices.Contains(r.ShortNames, word) },
	} {
		for i, list := range lists {
			for _, r := range list {
				if !strings.Contains(r.Name, "/") && matches(r) {
					return kube.Resource{GroupVersionResource: versions[i].WithResource(r.Name), Kind: r.Kind, Namespaced: r.Namespaced}, nil
				}
			}
		}
	}
	return kube.Resource{}, cmp.Or(cmp.Or(errs...), error(&meta.NoKindMatchError{}))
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
