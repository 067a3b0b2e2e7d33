package apply

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/apply/internal/inventory"
	"github.com/kubeawait/kubeawait/apply/internal/keep"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/status"
)

// users are the resources whose objects may need another to start, workloads before their pods.
var users = []kube.Resource{
	builtIn("apps", "deployments", "Deployment"), builtIn("apps", "statefulsets", "StatefulSet"), builtIn("apps", "daemonsets", "DaemonSet"),
	builtIn("batch", "cronjobs", "CronJob"), builtIn("batch", "jobs", "Job"), builtIn("apps", "replicasets", "ReplicaSet"), builtIn("", "pods", "Pod"),
}

var dataHolders = []kube.Resource{
	builtIn("", "configmaps", "ConfigMap"), builtIn("", "secrets", "Secret"), builtIn("", "persistentvolumeclaims", "PersistentVolumeClaim"),
}

func builtIn(group, resource, kind string) kube.Resource {
	return kube.Resource{GroupVersionResource: schema.GroupVersionResource{Group: group, Version: "v1", Resource: resource}, Kind: kind}
}

// describeAll runs the listings at once. It returns what they found in their order, and their errors.
func (c *Client) describeAll(ctx context.Context, listings []listing) ([]keep.Object, []error) {
	found, errs := make([][]keep.Object, len(listings)), make([]error, len(listings))
	each(listings, func(i int, l listing, _ func()) {
		errs[i] = c.listAll(ctx, l, func(object *unstructured.Unstructured) { found[i] = append(found[i], keep.Describe(object)) })
	})
	return slices.Concat(found...), errs
}

// findUsers adds the pods and workloads that may need a candidate, as far as the role sees them.
func (c *Client) findUsers(ctx context.Context, known *keep.Removal, candidates []keep.Object) error {
	var listings []listing
	for _, namespace := range known.PodNamespaces(candidates) {
		for _, resource := range users {
			listings = append(listings, listing{resource: resource, namespace: namespace})
		}
	}
	found, errs := c.describeAll(ctx, listings)
	known.Around, known.PodsHidden = slices.Concat(known.Around, found), map[string]bool{}
	for i, err := range errs {
		switch {
		case err == nil:
		case !isForbidden(err):
			return err
		case listings[i].resource.GroupVersionResource == resources.Pods:
			known.PodsHidden[listings[i].namespace] = true
		}
	}
	return nil
}

// findContents adds what the Namespaces and CRDs hold, or else why that cannot be told.
func (r *removal) findContents(ctx context.Context, known *keep.Removal, containers []*target) error {
	served := sync.OnceValues(func() ([]kube.Resource, error) { return r.namespacedResources(ctx) })
	inventories := sync.OnceValues(func() ([]keep.Object, error) { return r.otherReleases(ctx) })
	found, errs := make([][]keep.Object, len(containers)), make([]error, len(containers))
	each(containers, func(i int, t *target, _ func()) {
		if t.kind() == definitionKind {
			found[i], errs[i] = r.instances(ctx, t)
		}
	})
	for i, t := range containers {
		if t.kind() == namespaceKind {
			found[i], errs[i] = r.contents(ctx, t.ref.Name, served, inventories)
		}
	}
	if ctx.Err() != nil {
		return ended(ctx)
	}
	known.Around, known.ContentsHidden = slices.Concat(known.Around, slices.Concat(found...)), map[inventory.Key]string{}
	for i, err := range errs {
		if err != nil {
			known.ContentsHidden[containers[i].key()] = err.Error()
		}
	}
	return nil
}

// contents returns what a namespace holds. Few roles may list every kind, so the inventories
// of other releases stand in for the kinds that are hidden, unless those hold data.
func (c *Client) contents(ctx context.Context, namespace string, served func() ([]kube.Resource, error), inventories func() ([]keep.Object, error)) ([]keep.Object, error) {
	all, incomplete := served()
	others := slices.DeleteFunc(slices.Clone(all), func(resource kube.Resource) bool { return slices.Contains(dataHolders, resource) })
	var listings []listing
	for _, resource := range slices.Concat(dataHolders, others) {
		listings = append(listings, listing{resource: resource, namespace: namespace, metadataOnly: true})
	}
	found, failures := c.describeAll(ctx, listings)
	if incomplete == nil && errors.Join(failures...) == nil {
		return found, nil
	}
	listed, err := inventories()
	return slices.Concat(found, listed), cmp.Or(err, cmp.Or(failures[:len(dataHolders)]...))
}

// instances returns the objects of a CRD's kind, in all namespaces.
func (c *Client) instances(ctx context.Context, definition *target) ([]keep.Object, error) {
	spec := status.Map(definition.live.Object, "spec")
	resource := kube.Resource{}
	resource.Group, _ = spec["group"].(string)
	resource.Resource, _ = status.Map(spec, "names")["plural"].(string)
	resource.Kind, _ = status.Map(spec, "names")["kind"].(string)
	versions, _ := spec["versions"].([]any)
	for _, version := range versions {
		// The stored version needs no conversion webhook, which may have gone with the release.
		if version, _ := version.(map[string]any); version["served"] == true && (resource.Version == "" || version["storage"] == true) {
			resource.Version, _ = version["name"].(string)
		}
	}
	if resource.Version == "" {
		return nil, errors.New("it serves no version in which to list them")
	}
	found, errs := c.describeAll(ctx, []listing{{resource: resource, metadataOnly: true}})
	return found, errs[0]
}

// namespacedResources returns all that the deletion of a Namespace would empty, but for
// Events. With an error, some are missing.
func (c *Client) namespacedResources(ctx context.Context) (all []kube.Resource, _ error) {
	var versions []schema.GroupVersion
	err := c.call(ctx, unlessBroken, func(ctx context.Context) (err error) {
		versions, err = c.cluster.Discovery.GroupVersions(ctx)
		return err
	})
	lists, errs := make([][]metav1.APIResource, len(versions)), make([]error, len(versions))
	each(versions, func(i int, version schema.GroupVersion, _ func()) {
		errs[i] = c.call(ctx, unlessBroken, func(ctx context.Context) (err error) {
			lists[i], err = c.cluster.Discovery.Resources(ctx, version)
			return err
		})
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

// otherReleases returns the inventories of all other releases, and the objects that they list.
func (r *removal) otherReleases(ctx context.Context) (objects []keep.Object, _ error) {
	var damaged error
	inventories := listing{resource: r.release.store.resource, selector: annotations.Release}
	err := r.listAll(ctx, inventories, func(stored *unstructured.Unstructured) {
		name := stored.GetLabels()[annotations.Release]
		owner := stored.GetNamespace() + "/" + name
		if stored.GetName() != inventory.Name(name) || owner == r.release.owner {
			return
		}
		inv, err := inventory.Load(stored)
		if err != nil {
			damaged = invalid(await.RefOf(stored), "%v", err)
			return
		}
		objects = append(objects, keep.Describe(stored))
		for _, entry := range inv.Entries {
			objects = append(objects, keep.Listed(entry.Ref, owner))
		}
	})
	if err != nil {
		return nil, err
	}
	return objects, damaged
}
