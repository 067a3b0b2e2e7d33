package apply

import (
	"cmp"
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubeawait/kubeawait/apply/internal/inventory"
	"github.com/kubeawait/kubeawait/apply/internal/keep"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/status"
)

// release is the way to a release's inventory.
type release struct {
	*Client
	name string
	// owner is the value of annotations.Release in the release's objects.
	owner string
	// store is the ConfigMap.
	store *target
	// run identifies the apply under way.
	run string
	// entries are those of that apply. Each target points to its own.
	entries []inventory.Entry
}

// releaseOf returns nil if the options name no release.
func (c *Client) releaseOf(options Options) (*release, error) {
	if options.Release == "" {
		if options.ReleaseVersion != "" {
			return nil, invalid(await.Ref{}, "a release version needs the name of a release")
		}
		return nil, nil
	}
	if len(validation.IsDNS1123Label(options.Release)) > 0 {
		return nil, invalid(await.Ref{}, "the release name %q must be up to 63 lower-case letters, digits and inner dashes, such as shop-eu", options.Release)
	}
	store, err := newTarget(await.Ref{APIVersion: "v1", Kind: "ConfigMap", Name: inventory.Name(options.Release)}.Object(), options.Namespace)
	if err != nil {
		return nil, err
	}
	store.manifest.SetLabels(map[string]string{"app.kubernetes.io/managed-by": "kubeawait", annotations.Release: options.Release})
	return &release{Client: c, name: options.Release, owner: store.ref.Namespace + "/" + options.Release, store: store}, nil
}

// isHome reports whether t is the namespace that holds the inventory.
func (r *release) isHome(t *target) bool {
	return t.kind() == namespaceKind && t.ref.Name == r.store.ref.Namespace
}

// enlist marks the targets as the release's, and prepares their entries.
func (r *release) enlist(ctx context.Context, targets []*target, options Options) error {
	if len(targets) == 0 {
		return invalid(await.Ref{}, "a release needs an object to apply, and these are all hooks for a deletion, a rollback or a test")
	}
	if len(targets) > inventory.MaxObjects {
		return invalid(await.Ref{}, "a release holds at most %d objects, and this one has %d: split it", inventory.MaxObjects, len(targets))
	}
	left, bounded := clock.Remaining(ctx)
	if !bounded {
		left = longPatience
	}
	r.run, r.entries = rand.String(8), make([]inventory.Entry, len(targets))
	until := r.clock.Now().Add(left + anyAnswer).Unix()
	for i, t := range targets {
		if t.key() == r.store.key() {
			return invalid(t.ref, "it is the release's own inventory: leave it out")
		}
		hash, err := t.stamp()
		if err != nil {
			return err
		}
		t.annotate(annotations.Release, r.owner)
		r.entries[i] = inventory.Entry{
			Ref: t.ref, Hash: hash, Secret: secret.Is(t.ref) && len(status.Map(t.manifest.Object, "data")) > 0, Run: r.run, Until: until, Manager: t.manager(WriteOptions{FieldManager: options.FieldManager}),
		}
		t.entry = &r.entries[i]
	}
	return nil
}

// claim lists the targets, before any of them is written.
func (r *release) claim(ctx context.Context, options Options) error {
	return r.edit(ctx, options.DryRun, func(inv *inventory.Inventory) {
		inv.Claim(options.ReleaseVersion, r.entries)
		if inv.Pruning = ""; options.Prune && len(inv.Entries) > len(r.entries) {
			inv.Pruning = r.run
		}
	})
}

// recordWrite notes the response to a write in the target's entry.
func (t *target) recordWrite(object *unstructured.Unstructured) {
	t.entry.Former, t.entry.Borrowed = nil, annotations.Get(object, annotations.Borrowed) != ""
	if t.entry.Secret {
		t.entry.ResourceVersion = object.GetResourceVersion()
	}
}

// settle records that the writes are over, also if another run has undone some.
func (r *release) settle(ctx context.Context) error {
	var lost error
	err := r.edit(ctx, false, func(inv *inventory.Inventory) {
		lost = cmp.Or(lost, r.intact(inv))
		inv.Settle(r.entries)
	})
	return cmp.Or(err, lost)
}

// keys returns the identities of what the apply under way lists.
func (r *release) keys() map[inventory.Key]bool {
	keys := make(map[inventory.Key]bool, len(r.entries))
	for _, entry := range r.entries {
		keys[inventory.KeyOf(entry.Ref)] = true
	}
	return keys
}

// reasonToKeep judges a listed object by itself, whatever else is in the cluster.
func (r *release) reasonToKeep(t *target, action Action) keep.Reason {
	return keep.Removal{Release: r.owner, Prune: action == Pruned}.Alone(t.described())
}

// load returns nil if the release has no inventory.
func (r *release) load(ctx context.Context) (*inventory.Inventory, error) {
	if err := r.resolve(ctx, r.store, 0); err != nil {
		return nil, err
	}
	stored, err := r.get(ctx, r.store)
	if err != nil || stored == nil {
		return nil, err
	}
	return r.open(stored)
}

func (r *release) open(stored *unstructured.Unstructured) (*inventory.Inventory, error) {
	inv, err := inventory.Load(stored)
	if err != nil {
		return nil, invalid(r.store.ref, "%v", err)
	}
	return inv, nil
}

// edit changes the stored inventory, and begins again if someone else was quicker.
// An inventory that ends up empty is deleted.
func (r *release) edit(ctx context.Context, dryRun bool, change func(*inventory.Inventory)) error {
	if err := r.resolve(ctx, r.store, 0); err != nil {
		return err
	}
	again := func(err error, elapsed time.Duration) bool {
		return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || passing(err, elapsed)
	}
	configMaps := r.resource(r.store)
	var rehearsal []string
	if dryRun {
		rehearsal = []string{metav1.DryRunAll}
	}
	return r.explain(ctx, r.store, r.call(ctx, again, func(ctx context.Context) error {
		inv := &inventory.Inventory{}
		stored, err := configMaps.Get(ctx, r.store.ref.Name, metav1.GetOptions{})
		exists := err == nil
		if exists {
			inv, err = r.open(stored)
		} else if kube.IsAbsent(err) {
			stored, err = shallowCopy(r.store.manifest), nil
		}
		if err != nil {
			return err
		}
		change(inv)
		if err := inv.Store(stored); err != nil {
			return invalid(r.store.ref, "%v", err)
		}
		switch version := stored.GetResourceVersion(); {
		case !exists && len(inv.Entries) == 0:
		case !exists:
			_, err = configMaps.Create(ctx, stored, metav1.CreateOptions{FieldManager: DefaultFieldManager, DryRun: rehearsal})
		case len(inv.Entries) == 0:
			err = configMaps.Delete(ctx, stored.GetName(), metav1.DeleteOptions{Preconditions: &metav1.Preconditions{ResourceVersion: &version}, DryRun: rehearsal})
		default:
			_, err = configMaps.Update(ctx, stored, metav1.UpdateOptions{FieldManager: DefaultFieldManager, DryRun: rehearsal})
		}
		if exists && kube.IsAbsent(err) { // deleted since we read it
			return apierrors.NewConflict(r.store.resource.GroupResource(), r.store.ref.Name, err)
		}
		return err
	}))
}

// locateAll returns a target for each entry.
func (r *release) locateAll(ctx context.Context, entries []inventory.Entry) ([]*target, error) {
	targets := make([]*target, len(entries))
	for i, entry := range entries {
		targets[i] = &target{ref: entry.Ref, manifest: entry.Object(), entry: &entry}
	}
	return targets, r.findKinds(ctx, targets, r.locate)
}

// readEntries returns a target for each entry, with its live object.
func (r *release) readEntries(ctx context.Context, entries []inventory.Entry) ([]*target, error) {
	targets, err := r.locateAll(ctx, entries)
	if err != nil {
		return nil, err
	}
	return targets, r.readAll(ctx, targets, false)
}
