package release

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/release/inventory"
	"github.com/kubeawait/kubeawait/apply/internal/release/keep"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/status"
)

var (
	pods, configMaps = kube.V1("", "pods", "Pod"), kube.V1("", "configmaps", "ConfigMap")
	// workloads are the resources whose objects may need a ConfigMap or the like to start. Owners come before their pods.
	workloads = []kube.Resource{
		kube.V1("apps", "deployments", "Deployment"), kube.V1("apps", "statefulsets", "StatefulSet"), kube.V1("apps", "daemonsets", "DaemonSet"),
		kube.V1("batch", "cronjobs", "CronJob"), kube.V1("batch", "jobs", "Job"), kube.V1("apps", "replicasets", "ReplicaSet"), pods,
	}
	dataHolders = []kube.Resource{configMaps, kube.V1("", "secrets", "Secret"), kube.V1("", "persistentvolumeclaims", "PersistentVolumeClaim")}
)

// describeAll runs the listings at once. It returns what they found in their order, and their errors.
func (c Cluster) describeAll(ctx context.Context, listings ...core.Listing) ([]keep.Object, []error) {
	found, errs := core.Map(listings, func(listing core.Listing) (objects []keep.Object, err error) {
		err = c.Reader.List(ctx, listing, func(object *unstructured.Unstructured) { objects = append(objects, keep.Describe(object)) })
		return objects, err
	})
	return slices.Concat(found...), errs
}

// withWorkloads adds the pods and workloads that may need a candidate, as far as RBAC lets us list them.
func (r *Release) withWorkloads(ctx context.Context, known keep.Removal, candidates []keep.Object) (keep.Removal, error) {
	var listings []core.Listing
	for _, namespace := range known.PodNamespaces(candidates) {
		for _, resource := range workloads {
			listings = append(listings, core.Listing{Resource: resource, Namespace: namespace})
		}
	}
	found, errs := r.cluster.describeAll(ctx, listings...)
	known.Others, known.PodsHidden = slices.Concat(known.Others, found), map[string]bool{}
	for i, err := range errs {
		switch {
		case err == nil:
		case !core.Forbidden.Has(err):
			return known, err
		case listings[i].Resource == pods:
			known.PodsHidden[listings[i].Namespace] = true
		}
	}
	return known, nil
}

// withContents adds what the Namespaces and CRDs hold, or else why that cannot be listed.
func (r *Release) withContents(ctx context.Context, known keep.Removal, containers []core.Input) (keep.Removal, error) {
	found, errs := core.Map(containers, func(in core.Input) ([]keep.Object, error) {
		if in.Kind() != core.CRD {
			return nil, nil
		}
		return r.cluster.instances(ctx, status.Map(in.Live.Object, "spec"))
	})
	served := sync.OnceValues(func() ([]kube.Resource, error) { return r.cluster.Kinds.NamespacedResources(ctx) })
	inventories := sync.OnceValues(func() ([]keep.Object, error) { return r.otherReleases(ctx) })
	known.ContentsHidden = map[core.Key]string{}
	for i, in := range containers {
		if in.Kind() == core.Namespace { // one at a time, since each takes many lists
			found[i], errs[i] = r.cluster.contents(ctx, in.Ref.Name, served, inventories)
		}
		if errs[i] != nil {
			known.ContentsHidden[core.KeyOf(in.Ref)] = errs[i].Error()
		}
	}
	if ctx.Err() != nil {
		return known, core.ContextError(ctx)
	}
	known.Others = slices.Concat(known.Others, slices.Concat(found...))
	return known, nil
}

// contents returns what a namespace holds. Few roles may list every kind, so the inventories
// of other releases stand in for the kinds that are hidden, unless those hold data.
func (c Cluster) contents(ctx context.Context, namespace string,
	served func() ([]kube.Resource, error), inventories func() ([]keep.Object, error),
) ([]keep.Object, error) {
	all, incomplete := served()
	_, others := core.Partition(all, func(resource kube.Resource) bool { return slices.Contains(dataHolders, resource) })
	var listings []core.Listing
	for _, resource := range slices.Concat(dataHolders, others) {
		listings = append(listings, core.Listing{Resource: resource, Namespace: namespace, MetadataOnly: true})
	}
	found, failures := c.describeAll(ctx, listings...)
	if incomplete == nil && errors.Join(failures...) == nil {
		return found, nil
	}
	listed, err := inventories()
	return slices.Concat(found, listed), cmp.Or(err, cmp.Or(failures[:len(dataHolders)]...))
}

// instances returns the objects of a CRD's kind, in all namespaces.
func (c Cluster) instances(ctx context.Context, spec map[string]any) ([]keep.Object, error) {
	resource, served := core.DefinedResource(spec)
	if !served {
		return nil, errors.New("it serves no version in which to list them")
	}
	found, errs := c.describeAll(ctx, core.Listing{Resource: resource, MetadataOnly: true})
	return found, errs[0]
}

// otherReleases returns the inventories of all other releases, and the objects that they list.
func (r *Release) otherReleases(ctx context.Context) (objects []keep.Object, damaged error) {
	err := r.cluster.Reader.List(ctx, core.Listing{Resource: configMaps, Labels: annotations.Release}, func(stored *unstructured.Unstructured) {
		name := stored.GetLabels()[annotations.Release]
		id := stored.GetNamespace() + "/" + name
		if stored.GetName() != inventory.Name(name) || id == r.id {
			return
		}
		inv, err := open(stored)
		if err != nil {
			damaged = err
			return
		}
		objects = append(objects, keep.Describe(stored))
		for _, entry := range inv.Entries {
			objects = append(objects, keep.Listed(entry.Ref, id))
		}
	})
	if err != nil {
		return nil, err
	}
	return objects, damaged
}
