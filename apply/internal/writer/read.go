package writer

import (
	"context"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/writer/owners"
	"github.com/kubeawait/kubeawait/internal/kube"
)

const (
	pageSize = 200
	// minObjectsToList is the fewest objects of one kind in one namespace that are worth a list.
	minObjectsToList = 8
	// maxListedPerWanted is the most objects that a list may bring for each that is wanted.
	maxListedPerWanted = 4
)

type page = unstructured.UnstructuredList

// Reader gets and lists objects.
type Reader struct{ connection }

// Read returns the input with Live set, to nil if the object or its kind does not exist.
// If reading is optional, an object that RBAC hides is Unreadable and no error.
func (r Reader) Read(ctx context.Context, in core.Input, optional bool) (core.Input, error) {
	var live *unstructured.Unstructured
	var err error
	if in.Served() {
		err = r.Retry(ctx, in, func(ctx context.Context) (err error) {
			live, err = r.resource(in).Get(ctx, in.Ref.Name, metav1.GetOptions{})
			if kube.IsAbsent(err) || r.kindRemoved(ctx, in.Resource, err) {
				live, err = nil, nil
			}
			return err
		})
	}
	in.Live, in.Unreadable = live, optional && core.Forbidden.Has(err)
	if in.Unreadable {
		return in, nil
	}
	return in, err
}

// Retry runs the caller's own read of an object, and retries its transient errors.
func (r Reader) Retry(ctx context.Context, in core.Input, read func(context.Context) error) error {
	return r.request(ctx, in, transient, read)
}

// ReadAll is [Reader.Read] for the chosen inputs, and trims their managedFields. With an error, only some have been read.
func (r Reader) ReadAll(ctx context.Context, inputs []core.Input, chosen []int, optional bool) ([]core.Input, error) {
	read := slices.Clone(inputs)
	groups := core.GroupBy(chosen, func(i int) core.Listing { return listingOf(read[i]) })
	unlisted, _ := core.Map(groups, func(group []int) ([]int, error) {
		first := read[group[0]]
		if len(group) < minObjectsToList || !first.Served() || first.IsSecret() {
			return group, nil
		}
		return r.fillFromList(ctx, read, group), nil
	})
	return read, core.Each(slices.Concat(unlisted...), func(i int) (err error) {
		read[i], err = r.Read(ctx, read[i], optional)
		if read[i].Live != nil {
			owners.Trim(read[i].Live)
		}
		return err
	})
}

func listingOf(in core.Input) core.Listing {
	return core.Listing{Resource: kube.Resource{GroupVersionResource: in.Resource.GroupVersionResource}, Namespace: in.Ref.Namespace}
}

// fillFromList sets Live in a group of one kind and namespace. It returns those that are
// still to be read, if the list fails or is mostly of other objects.
func (r Reader) fillFromList(ctx context.Context, read []core.Input, group []int) []int {
	wanted := make(map[string]int, len(group))
	for _, i := range group {
		wanted[read[i].Ref.Name] = i
	}
	budget := int64(maxListedPerWanted * len(group))
	_ = r.pages(ctx, listingOf(read[group[0]]), min(pageSize, budget), never, func(p *page) bool {
		for _, item := range p.Items {
			if i, ok := wanted[item.GetName()]; ok {
				delete(wanted, item.GetName())
				read[i].Live = &unstructured.Unstructured{Object: item.Object}
				owners.Trim(read[i].Live)
			}
		}
		if p.GetContinue() == "" {
			clear(wanted) // they do not exist
		}
		budget -= int64(len(p.Items))
		remaining := p.GetRemainingItemCount()
		return len(wanted) > 0 && budget > 0 && (remaining == nil || *remaining <= budget)
	})
	return slices.Collect(maps.Values(wanted))
}

// Select visits the objects that a selector matches, of the kind and in the namespace of an input.
func (r Reader) Select(ctx context.Context, in core.Input, labels string, visit func(*unstructured.Unstructured)) error {
	listing := listingOf(in)
	listing.Labels = labels
	return r.explain(ctx, in, r.pages(ctx, listing, pageSize, transient, eachItem(visit)), false)
}

// List visits objects that the user did not name, such as a Namespace's contents. So it gives up
// on a broken API, and a kind that is no longer served is no error.
func (r Reader) List(ctx context.Context, listing core.Listing, visit func(*unstructured.Unstructured)) error {
	err := r.pages(ctx, listing, pageSize, unlessBroken, eachItem(visit))
	if r.kindRemoved(ctx, listing.Resource, err) {
		return nil
	}
	return r.explain(ctx, core.Input{}, err, false)
}

func eachItem(visit func(*unstructured.Unstructured)) func(*page) bool {
	return func(p *page) bool {
		for i := range p.Items {
			visit(&p.Items[i])
		}
		return true
	}
}

// pages lists for as long as visit returns true.
func (r Reader) pages(ctx context.Context, l core.Listing, size int64, again retryRule, visit func(*page) bool) error {
	list := r.cluster.Dynamic.Resource(l.Resource.GroupVersionResource).Namespace(l.Namespace).List
	if l.MetadataOnly {
		list = r.cluster.MetadataLister(l.Resource, l.Namespace)
	}
	options := metav1.ListOptions{LabelSelector: l.Labels, FieldSelector: l.Fields, Limit: size}
	for {
		var p *page
		err := r.retry(ctx, again, func(ctx context.Context) (err error) {
			p, err = list(ctx, options)
			return err
		})
		if err != nil || !visit(p) || p.GetContinue() == "" {
			return err
		}
		options.Continue = p.GetContinue()
	}
}
