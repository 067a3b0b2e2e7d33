package kube

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/internal/flight"
	"github.com/kubeawait/kubeawait/internal/kube/wire"
)

// Discovery is a [Resolver] that reads one API group at a time, on demand. A kind
// that it has found stays cached; one that it has not is asked for again.
type Discovery struct {
	cluster  *Cluster
	versions sync.Map // schema.GroupVersion to []metav1.APIResource
	lists    flight.Group[schema.GroupVersion, []metav1.APIResource]
	groups   flight.Group[struct{}, []metav1.APIGroup]
}

// Resolve implements [Resolver].
func (d *Discovery) Resolve(ctx context.Context, gvk schema.GroupVersionKind) (Resource, error) {
	versions := []schema.GroupVersion{gvk.GroupVersion()}
	if gvk.Version == "" {
		all, err := d.GroupVersions(ctx)
		if err != nil {
			return Resource{}, err
		}
		versions = slices.DeleteFunc(all, func(gv schema.GroupVersion) bool { return gv.Group != gvk.Group })
	}
	for _, gv := range versions {
		if cached, ok := d.versions.Load(gv); ok {
			if resource, ok := find(gv, cached.([]metav1.APIResource), gvk.Kind); ok {
				return resource, nil
			}
		}
		list, err := d.Resources(ctx, gv)
		if err != nil {
			return Resource{}, err
		}
		if resource, ok := find(gv, list, gvk.Kind); ok {
			return resource, nil
		}
	}
	return Resource{}, &meta.NoKindMatchError{GroupKind: gvk.GroupKind(), SearchedVersions: []string{gvk.Version}}
}

// Forget implements [Resolver].
func (d *Discovery) Forget(gvk schema.GroupVersionKind) { d.versions.Delete(gvk.GroupVersion()) }

// GroupVersions asks for all that the cluster serves: the core group first, and
// within a group the preferred version first.
func (d *Discovery) GroupVersions(ctx context.Context) ([]schema.GroupVersion, error) {
	groups, err := d.groups.Do(ctx, struct{}{}, func() ([]metav1.APIGroup, error) {
		var list metav1.APIGroupList
		err := d.get(ctx, "/apis", "APIGroupList", &list)
		return list.Groups, err
	})
	if err != nil {
		return nil, err
	}
	all := []schema.GroupVersion{{Version: "v1"}}
	for _, group := range groups {
		all = append(all, schema.GroupVersion{Group: group.Name, Version: group.PreferredVersion.Version})
		for _, version := range group.Versions {
			if version.Version != group.PreferredVersion.Version {
				all = append(all, schema.GroupVersion{Group: group.Name, Version: version.Version})
			}
		}
	}
	return all, nil
}

// Resources asks for the resources of one group version, subresources included.
// It returns none if the cluster does not serve that version.
func (d *Discovery) Resources(ctx context.Context, gv schema.GroupVersion) ([]metav1.APIResource, error) {
	return d.lists.Do(ctx, gv, func() ([]metav1.APIResource, error) {
		var list metav1.APIResourceList
		err := d.get(ctx, wire.Path(gv), "APIResourceList", &list)
		if apierrors.IsNotFound(err) {
			// The API server's 404 here is as bare as a proxy's: the list of groups tells them apart.
			if all, listErr := d.GroupVersions(ctx); listErr == nil && !slices.Contains(all, gv) {
				err = nil
			}
		}
		if err != nil {
			return nil, err
		}
		d.versions.Store(gv, list.APIResources)
		return list.APIResources, nil
	})
}

func (d *Discovery) get(ctx context.Context, path, kind string, into any) error {
	result := d.cluster.rest.Get().AbsPath(path).SetHeader("Accept", "application/json").Do(ctx)
	if err := result.Error(); err != nil {
		return err
	}
	body, _ := result.Raw()
	var header metav1.TypeMeta
	if json.Unmarshal(body, &header) != nil || header.Kind != kind {
		return apierrors.NewServiceUnavailable(fmt.Sprintf("the answer to %s is not from a Kubernetes API server", path))
	}
	d.cluster.MarkReached()
	return json.Unmarshal(body, into)
}

func find(gv schema.GroupVersion, list []metav1.APIResource, kind string) (Resource, bool) {
	for _, r := range list {
		if r.Kind == kind && !strings.Contains(r.Name, "/") {
			hasStatus := slices.ContainsFunc(list, func(sub metav1.APIResource) bool { return sub.Name == r.Name+"/status" })
			return Resource{GroupVersionResource: gv.WithResource(r.Name), Kind: kind, Namespaced: r.Namespaced, HasStatus: &hasStatus}, true
		}
	}
	return Resource{}, false
}
