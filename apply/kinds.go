package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/retry"
)

// Kind is a kind that the cluster serves.
type Kind struct {
	schema.GroupVersionKind
	Namespaced bool
}

// Ref returns the reference to an object of the kind.
func (k Kind) Ref(namespace, name string) await.Ref {
	if !k.Namespaced {
		namespace = ""
	}
	return await.Ref{APIVersion: k.GroupVersion().String(), Kind: k.Kind, Namespace: namespace, Name: name}
}

// Resolve finds a kind by any name that kubectl takes: deploy, deployments,
// deployment.apps, Deployment.v1.apps. An unknown one is waited for, for 15 s.
func (c *Client) Resolve(ctx context.Context, name string) (Kind, error) {
	word, qualifier, qualified := strings.Cut(strings.ToLower(name), ".")
	if word == "" {
		return Kind{}, invalid(await.Ref{}, "%q is not a kind, such as deployment or deployments.apps", name)
	}
	var kind Kind
	err := c.call(ctx, untilServed(kindPatience), func(ctx context.Context) (err error) {
		if !qualified { // most names are found without the list of groups
			for _, gv := range []schema.GroupVersion{{Version: "v1"}, {Group: "apps", Version: "v1"}} {
				if kind, err = c.search(ctx, word, gv); !meta.IsNoMatchError(err) {
					return err
				}
			}
		}
		all, err := c.cluster.Discovery.GroupVersions(ctx)
		if err != nil {
			return err
		}
		if qualified {
			all = qualifiedBy(all, qualifier)
		}
		kind, err = c.search(ctx, word, all...)
		if retry.Transient(err) && !qualified { // a broken aggregated API must not make a typo hang
			return &meta.NoKindMatchError{}
		}
		return err
	})
	if meta.IsNoMatchError(err) && !errors.Is(err, context.Canceled) {
		return Kind{}, &Error{Reason: ErrUnknownKind, Message: fmt.Sprintf("the cluster serves no kind named %q; check the spelling, or install its CRD", name)}
	}
	return kind, c.explain(ctx, &target{}, err)
}

// qualifiedBy picks by "version.group", by "group", or else by the start of a group.
func qualifiedBy(all []schema.GroupVersion, qualifier string) []schema.GroupVersion {
	var exact, partial []schema.GroupVersion
	for _, gv := range all {
		switch {
		case gv.Group == qualifier, gv.Version+"."+gv.Group == qualifier, gv.Group == "" && gv.Version == qualifier:
			exact = append(exact, gv)
		case strings.HasPrefix(gv.Group, qualifier):
			partial = append(partial, gv)
		}
	}
	return append(exact, partial...)
}

// search returns the first kind that has the name, or else the short name.
func (c *Client) search(ctx context.Context, word string, versions ...schema.GroupVersion) (Kind, error) {
	lists, errs := make([][]metav1.APIResource, len(versions)), make([]error, len(versions))
	each(versions, func(i int, gv schema.GroupVersion, _ func()) {
		lists[i], errs[i] = c.cluster.Discovery.Resources(ctx, gv)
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
					return Kind{GroupVersionKind: versions[i].WithKind(r.Kind), Namespaced: r.Namespaced}, nil
				}
			}
		}
	}
	if err := cmp.Or(errs...); err != nil {
		return Kind{}, err
	}
	return Kind{}, &meta.NoKindMatchError{}
}
