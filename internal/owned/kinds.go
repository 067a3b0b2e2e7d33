package owned

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/owners"
	"github.com/kubeawait/kubeawait/internal/resources"
)

const (
	pageSize           = 500
	builtInListTimeout = time.Minute
	// customListTimeout is short, since a custom kind's conversion webhook or server may be down.
	customListTimeout = 5 * time.Second
	// maxKindredVersions bounds the API group versions that are searched: a cloud's operator has hundreds.
	maxKindredVersions = 12
)

// ownedKinds are the built-in kinds that run pods, or on which controllers commonly put a finalizer.
var ownedKinds = []kube.Resource{
	kube.V1("", "pods", "Pod"), kube.V1("apps", "replicasets", "ReplicaSet"), kube.V1("apps", "deployments", "Deployment"),
	kube.V1("apps", "statefulsets", "StatefulSet"), kube.V1("apps", "daemonsets", "DaemonSet"),
	kube.V1("batch", "jobs", "Job"), kube.V1("batch", "cronjobs", "CronJob"),
	kube.V1("", "services", "Service"), kube.V1("networking.k8s.io", "ingresses", "Ingress"),
	kube.V1("", "persistentvolumeclaims", "PersistentVolumeClaim"), kube.V1("", "configmaps", "ConfigMap"), kube.V1("", "secrets", "Secret"),
}

// kindsIn returns the ownedKinds, and the custom kinds that the same operator is likely to have.
func (f *Finder) kindsIn(ctx context.Context, scope Scope) []kube.Resource {
	kinds, discovery := slices.Clone(ownedKinds), f.cluster.Discovery
	if discovery == nil { // a host's own clients list whole objects, and no Secret's values are our business
		return slices.DeleteFunc(kinds, func(r kube.Resource) bool { return r.GroupVersionResource == resources.Secrets })
	}
	// If discovery fails, the built-in kinds must do.
	var versions []schema.GroupVersion
	_ = f.cluster.Request(ctx, f.clock, customListTimeout, func(ctx context.Context) (err error) {
		versions, err = discovery.GroupVersions(ctx)
		return err
	})
	versions = kindred(versions, scope.Group)
	lists := make([][]metav1.APIResource, len(versions))
	inParallel(len(versions), func(i int) {
		_ = f.cluster.Request(ctx, f.clock, customListTimeout, func(ctx context.Context) (err error) {
			lists[i], err = discovery.Resources(ctx, versions[i])
			return err
		})
	})
	seen := map[schema.GroupResource]bool{}
	for i, list := range lists {
		for _, served := range list {
			resource := versions[i].WithResource(served.Name)
			collected := slices.Contains(served.Verbs, "list") && slices.Contains(served.Verbs, "delete")
			if collected && (served.Namespaced || scope.Namespace == "") && !seen[resource.GroupResource()] {
				seen[resource.GroupResource()] = true
				kinds = append(kinds, kube.Resource{GroupVersionResource: resource, Kind: served.Kind})
			}
		}
	}
	return kinds
}

// kindred returns the versions of the custom groups in the same domain as a group, the closest first.
func kindred(versions []schema.GroupVersion, group string) []schema.GroupVersion {
	own := strings.Split(group, ".")
	// closeness is the number of trailing labels in common, and greatest for the group itself.
	closeness := func(version schema.GroupVersion) (n int) {
		if version.Group == group {
			return len(own) + 1
		}
		other := strings.Split(version.Group, ".")
		for n < min(len(own), len(other)) && own[len(own)-1-n] == other[len(other)-1-n] {
			n++
		}
		return n
	}
	versions = slices.DeleteFunc(slices.Clone(versions), func(v schema.GroupVersion) bool { return resources.BuiltIn(v.Group) || closeness(v) < 2 })
	slices.SortStableFunc(versions, func(a, b schema.GroupVersion) int { return cmp.Compare(closeness(b), closeness(a)) })
	return versions[:min(len(versions), maxKindredVersions)]
}

func (f *Finder) listKind(ctx context.Context, kind kube.Resource, namespace string) (found []owners.Object, _ error) {
	list, limit := f.cluster.MetadataLister(kind, namespace), customListTimeout
	if resources.BuiltIn(kind.Group) {
		limit = builtInListTimeout
	}
	options := metav1.ListOptions{Limit: pageSize}
	for {
		err := f.cluster.Request(ctx, f.clock, limit, func(ctx context.Context) error {
			page, err := list(ctx, options)
			if err != nil {
				return err
			}
			for i := range page.Items {
				found = append(found, owners.Describe(kind.GroupVersionResource, kind.Kind, &page.Items[i]))
			}
			options.Continue = page.GetContinue()
			return nil
		})
		if err != nil || options.Continue == "" {
			return found, err
		}
	}
}

// isHidden reports whether a list failed for a reason that waiting is unlikely to mend. A broken custom
// kind counts as one: it must not keep others from being deleted.
func isHidden(kind kube.Resource, err error) bool {
	return !resources.BuiltIn(kind.Group) || apierrors.IsForbidden(err) || apierrors.IsMethodNotSupported(err) || kube.IsAbsent(err)
}
