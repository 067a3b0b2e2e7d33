package owned

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/owners"
)

// Former finds what is left of a custom resource that has gone, by the kind and name in its dependents' owner references.
// It returns the UID that the resource had, under which it remembers them, or "" if it finds none.
// Where there are none, it makes only the lists that [Finder.Recent] shares.
func (f *Finder) Former(ctx context.Context, resource kube.Resource, namespace, name string) (types.UID, error) {
	graph, err := f.Recent(ctx, Scope{Group: resource.Group, Namespace: namespace})
	former := graph.OwnersNamed(owners.Name{Kind: schema.GroupKind{Group: resource.Group, Kind: resource.Kind}, Name: name})
	if len(former) == 0 {
		return "", err
	}
	// A new object may have the name. The graph cannot tell, since its lists are not of one moment.
	err = f.cluster.Request(ctx, f.clock, builtInListTimeout, func(ctx context.Context) error {
		live, err := f.cluster.Dynamic.Resource(resource.GroupVersionResource).Namespace(namespace).Get(ctx, name, metav1.GetOptions{})
		if err == nil {
			former = slices.DeleteFunc(former, func(uid types.UID) bool { return uid == live.GetUID() })
		}
		return err
	})
	gone := kube.IsAbsent(err) || apierrors.IsNotFound(err) && f.cluster.CheckKindRemoved(ctx, resource.GroupVersion().WithKind(resource.Kind))
	switch {
	case len(former) == 0, apierrors.IsForbidden(err):
		return "", nil
	case err != nil && !gone:
		return "", err
	}
	lineage := graph.Beneath(former...)
	for _, uid := range former { // the name may have had several holders
		lineage = append(lineage, owners.Object{UID: uid})
	}
	f.Remember(former[0], lineage)
	return former[0], nil
}
