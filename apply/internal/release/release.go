// Package release keeps a release's inventory in the cluster, keeps overlapping runs from
// undoing each other's work, and decides what a prune or a deletion may remove.
package release

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/release/inventory"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/owners"
	"github.com/kubeawait/kubeawait/internal/secret"
)

// Cluster makes a release's requests. Package writer documents them.
type Cluster struct {
	Clock clock.Clock
	// Now is the time that runs on different machines agree on: the API server's, where that is known.
	Now     func() time.Time
	FindAll func(context.Context, []core.Input) ([]core.Input, error) // in any version, and if served
	Kinds   interface {
		Find(context.Context, core.Input) (core.Input, error)
		NamespacedResources(context.Context) ([]kube.Resource, error)
	}
	Reader interface {
		Read(_ context.Context, _ core.Input, optional bool) (core.Input, error)
		ReadAll(_ context.Context, _ []core.Input, chosen []int, optional bool) ([]core.Input, error)
		List(context.Context, core.Listing, func(*unstructured.Unstructured)) error
	}
	Writer interface {
		Probe(context.Context, core.Input) (*unstructured.Unstructured, error)
		Edit(_ context.Context, _ core.Input, dryRun bool, _ func(*unstructured.Unstructured, bool) (bool, error)) (*unstructured.Unstructured, error)
		Delete(_ context.Context, _ core.Input, sameVersion bool) (bool, error)
		Dependents(context.Context, core.Input) []owners.Object
	}
}

// Release is a named set of applied objects. It holds no state.
type Release struct {
	// ConfigMap holds the inventory.
	ConfigMap core.Input
	cluster   Cluster
	// id is "namespace/name", as in the annotation of the release's objects.
	name, id string
}

// New checks the name, without I/O.
func New(cluster Cluster, name, namespace string) (*Release, error) {
	if len(validation.IsDNS1123Label(name)) > 0 {
		const rule = "up to 63 lower-case letters, digits and inner dashes, such as shop-eu"
		return nil, core.Invalid(await.Ref{}, "the release name %q must be %s", name, rule)
	}
	configMap := await.Ref{APIVersion: "v1", Kind: "ConfigMap", Name: inventory.Name(name)}.Object()
	configMap.SetLabels(map[string]string{"app.kubernetes.io/managed-by": "kubeawait", annotations.Release: name})
	store, err := core.Parse(configMap, namespace)
	return &Release{ConfigMap: store, cluster: cluster, name: name, id: store.Ref.Namespace + "/" + name}, err
}

// IsOwnNamespace reports whether an object is the Namespace that holds the inventory.
func (r *Release) IsOwnNamespace(in core.Input) bool {
	return in.Kind() == core.Namespace && in.Ref.Name == r.ConfigMap.Ref.Namespace
}

// marks reports whether an input's live object is annotated as the release's.
func (r *Release) marks(in core.Input) bool {
	return annotations.Get(in.Live, annotations.Release) == r.id
}

// Stored is the inventory's ConfigMap as the server last gave it, which may be as absent.
type Stored struct{ configMap core.Input }

// Read gets the inventory's ConfigMap.
func (r *Release) Read(ctx context.Context) (Stored, error) {
	in, err := r.cluster.Kinds.Find(ctx, r.ConfigMap)
	if err == nil {
		in, err = r.cluster.Reader.Read(ctx, in, false)
	}
	return Stored{in}, err
}

// inventory returns nil if there is none.
func (s Stored) inventory() (*inventory.Inventory, error) {
	if s.configMap.Live == nil {
		return nil, nil
	}
	return open(s.configMap.Live)
}

// load returns nil if the release has no inventory.
func (r *Release) load(ctx context.Context) (*inventory.Inventory, error) {
	stored, err := r.Read(ctx)
	if err != nil {
		return nil, err
	}
	return stored.inventory()
}

func open(stored *unstructured.Unstructured) (*inventory.Inventory, error) {
	inv, err := inventory.Load(stored)
	if err != nil {
		return nil, core.Invalid(await.RefOf(stored), "%v", err)
	}
	return inv, nil
}

// edit changes the stored inventory, and may call change more than once. An inventory that ends up empty is deleted.
func (r *Release) edit(ctx context.Context, change func(*inventory.Inventory)) error {
	stored, err := r.Read(ctx)
	if err == nil {
		_, err = r.editFrom(ctx, stored, false, change)
	}
	return err
}

// editFrom is edit without its first read. If last is out of date, the server refuses the write, and the edit begins again.
func (r *Release) editFrom(ctx context.Context, last Stored, dryRun bool, change func(*inventory.Inventory)) (_ Stored, err error) {
	store := last.configMap
	store.Live, err = r.cluster.Writer.Edit(ctx, store, dryRun, func(stored *unstructured.Unstructured, exists bool) (_ bool, err error) {
		inv := &inventory.Inventory{}
		if exists {
			inv, err = open(stored)
		}
		if err != nil {
			return false, err
		}
		change(inv)
		if err := inv.Store(stored); err != nil {
			return false, core.Invalid(store.Ref, "%v", err)
		}
		return len(inv.Entries) > 0, nil
	})
	return Stored{store}, err
}

// find returns an input for each entry, with its kind resolved.
func (r *Release) find(ctx context.Context, entries []inventory.Entry) ([]core.Input, error) {
	inputs := make([]core.Input, len(entries))
	for i, entry := range entries {
		inputs[i] = core.Reference(entry.Ref)
	}
	return r.cluster.FindAll(ctx, inputs)
}

// read is find, and reads the objects too.
func (r *Release) read(ctx context.Context, entries []inventory.Entry) ([]core.Input, error) {
	inputs, err := r.find(ctx, entries)
	if err != nil {
		return nil, err
	}
	return r.cluster.Reader.ReadAll(ctx, inputs, core.Active(inputs), false)
}

// findOwn returns an entry for each of some objects that is annotated as the release's. It reads only those that are not among the inputs.
func (r *Release) findOwn(ctx context.Context, refs []await.Ref, inputs []core.Input) (found []inventory.Entry, _ error) {
	wasRead := map[core.Key]core.Input{}
	for _, in := range inputs {
		if in.Served() && !in.Skipped && !in.Unreadable {
			wasRead[core.KeyOf(in.Ref)] = in
		}
	}
	var known []core.Input
	var unread []inventory.Entry
	for _, ref := range refs {
		if in, ok := wasRead[core.KeyOf(ref)]; ok {
			known = append(known, in)
		} else {
			unread = append(unread, inventory.Entry{Ref: ref})
		}
	}
	others, err := r.read(ctx, unread)
	ours, _ := core.Partition(append(known, others...), r.marks)
	for _, same := range core.GroupBy(ours, func(in core.Input) core.Key { return core.KeyOf(in.Ref) }) {
		found = append(found, inventory.Entry{Ref: same[0].Ref})
	}
	return found, err
}

// Secrets reads the Secrets of the inventory that are chosen, as far as RBAC lets it.
func (r *Release) Secrets(ctx context.Context, chosen func(await.Ref) bool) ([]core.Input, error) {
	inv, err := r.load(ctx)
	if err != nil || inv == nil {
		return nil, err
	}
	entries, _ := core.Partition(inv.Entries, func(entry inventory.Entry) bool { return secret.Is(entry.Ref) && chosen(entry.Ref) })
	inputs, err := r.find(ctx, entries)
	if err != nil {
		return nil, err
	}
	return r.cluster.Reader.ReadAll(ctx, inputs, core.Active(inputs), true)
}
