package writer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/retry"
)

// Meaning is what a name on a command line stands for. A name can be both a kind and a category.
type Meaning struct {
	// Kind is nil if no kind has the name.
	Kind *kube.Resource
	// Category has the kinds in the category of that name.
	Category []kube.Resource
}

// FindByName finds a kind, or a category of kinds, by any name that kubectl takes.
func (k Kinds) FindByName(ctx context.Context, name string) (found Meaning, _ error) {
	err := k.retry(ctx, untilServed, func(ctx context.Context) (err error) {
		found, err = k.lookUp(ctx, strings.ToLower(name))
		return err
	})
	if meta.IsNoMatchError(err) && !errors.Is(err, context.Canceled) {
		message := fmt.Sprintf("the cluster serves no kind named %q; check the spelling, or install its CRD", name)
		return found, &core.Error{Reason: core.ErrUnknownKind, Message: message}
	}
	return found, k.explain(ctx, core.Input{}, err, false)
}

func (k Kinds) lookUp(ctx context.Context, name string) (Meaning, error) {
	word, qualifier, qualified := strings.Cut(name, ".")
	if !qualified { // most names are found without the list of groups
		for _, gv := range []schema.GroupVersion{{Version: "v1"}, {Group: "apps", Version: "v1"}} {
			served := k.discover(ctx, gv)
			if kind := served.kind(word); kind != nil || served.errs[0] != nil {
				return Meaning{Kind: kind}, served.errs[0]
			}
		}
	}
	all, err := k.cluster.Discovery.GroupVersions(ctx)
	if err != nil {
		return Meaning{}, err
	}
	if qualified {
		all = qualifiedBy(all, qualifier)
	}
	served := k.discover(ctx, all...)
	found := Meaning{Kind: served.kind(word), Category: served.category(name)}
	switch err := cmp.Or(served.errs...); {
	case found.Category != nil:
		return found, served.incomplete()
	case found.Kind != nil:
		return found, nil
	case err == nil, retry.Transient(err) && !qualified: // a broken aggregated API must not make a typo hang
		return found, &meta.NoKindMatchError{}
	default:
		return found, err
	}
}

// qualifiedBy picks by "version.group", by "group", or else by the start of a group.
func qualifiedBy(all []schema.GroupVersion, qualifier string) []schema.GroupVersion {
	exact, others := core.Partition(all, func(gv schema.GroupVersion) bool {
		return gv.Group == qualifier || gv.Version+"."+gv.Group == qualifier || gv.Group == "" && gv.Version == qualifier
	})
	partial, _ := core.Partition(others, func(gv schema.GroupVersion) bool { return strings.HasPrefix(gv.Group, qualifier) })
	return append(exact, partial...)
}

// discovered has discovery's answer for each of some group versions.
type discovered struct {
	versions []schema.GroupVersion
	lists    [][]metav1.APIResource
	errs     []error
}

func (k Kinds) discover(ctx context.Context, versions ...schema.GroupVersion) discovered {
	lists, errs := core.Map(versions, func(gv schema.GroupVersion) ([]metav1.APIResource, error) {
		return k.cluster.Discovery.Resources(ctx, gv)
	})
	return discovered{versions, lists, errs}
}

// kind returns the first kind that has the name, or else the short name, or nil.
func (d discovered) kind(word string) *kube.Resource {
	found := slices.Concat(
		d.matching(func(r metav1.APIResource) bool {
			return r.Name == word || r.SingularName == word || strings.ToLower(r.Kind) == word
		}),
		d.matching(func(r metav1.APIResource) bool { return slices.Contains(r.ShortNames, word) }),
	)
	if len(found) == 0 {
		return nil
	}
	return &found[0]
}

func (d discovered) category(name string) []kube.Resource {
	return d.matching(func(r metav1.APIResource) bool {
		return slices.Contains(r.Categories, name) && slices.Contains(r.Verbs, "list")
	})
}

// matching returns each matching kind once, in its first version.
func (d discovered) matching(matches func(metav1.APIResource) bool) (found []kube.Resource) {
	seen := map[schema.GroupResource]bool{}
	for i, list := range d.lists {
		for _, r := range list {
			resource := d.versions[i].WithResource(r.Name)
			if !strings.Contains(r.Name, "/") && matches(r) && !seen[resource.GroupResource()] {
				seen[resource.GroupResource()] = true
				found = append(found, kube.Resource{GroupVersionResource: resource, Kind: r.Kind, Namespaced: r.Namespaced})
			}
		}
	}
	return found
}

// incomplete returns an error that may have hidden some kinds of a category. Like kubectl, it passes
// over an aggregated API whose server is down, as that of metrics often is.
func (d discovered) incomplete() error {
	for i, err := range d.errs {
		serverDown := apierrors.IsServiceUnavailable(err) && !resources.BuiltIn(d.versions[i].Group)
		if err != nil && !serverDown {
			return err
		}
	}
	return nil
}
