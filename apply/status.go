package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/fields"
	"github.com/kubeawait/kubeawait/apply/internal/inventory"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/secret"
)

// checking is a run of Status.
type checking struct {
	*run
	release *release // nil if there is none
	// entries has the targets for which the inventory stands in for a manifest.
	entries map[*target]inventory.Entry
	// surplus says, of those that should no longer be in the release, why not.
	surplus map[*target]string
	// stale is why the release as a whole is outdated, if it is.
	stale string
}

// Status takes one look at each object's health and, apart from that, at whether it
// is outdated. With no manifests it goes by the release's inventory; a release that
// has none is [ErrOutdated]. Manifests that go with a release must be all of it: what
// it holds beyond them is outdated.
func (c *Client) Status(ctx context.Context, manifests []*unstructured.Unstructured, options Options) (Report, error) {
	release, err := c.releaseOf(options)
	switch {
	case err != nil:
		return Report{}, err
	case release == nil && len(manifests) == 0:
		return Report{}, invalid(await.Ref{}, "there are no objects to look at")
	}
	take := newNamedManifest
	if options.HealthOnly {
		take = newReference
	}
	ctx, options.Await = c.redacting(ctx, options.Await, options.Namespace, manifests...)
	targets, err := c.plan(ctx, manifests, options, skippingHooks(take), c.required)
	if err != nil {
		return Report{}, err
	}
	s := &checking{release: release}
	if release != nil {
		if targets, err = s.consult(ctx, targets, options); err != nil {
			return Report{}, err
		}
	}
	s.run, _ = c.newRun(ctx, options)
	s.add(targets)
	// Secrets come first, since the others' messages may quote what the cluster holds in them.
	s.lookAll(ctx, slices.DeleteFunc(notSkipped(targets), func(t *target) bool { return !secret.Is(t.ref) }))
	ctx, s.options.Await = c.redactingStored(ctx, options, targets)
	s.lookAll(ctx, slices.DeleteFunc(notSkipped(targets), func(t *target) bool { return secret.Is(t.ref) }))
	// Not having seen an object outweighs what was seen of the others.
	s.err = nil
	for _, item := range s.items {
		if s.err == nil || errors.Is(item.Err, await.ErrUnobservable) && !errors.Is(s.err, await.ErrUnobservable) {
			s.err = item.Err
		}
	}
	return s.report(ctx, nil)
}

// consult reads the inventory and adds the targets that come from it.
func (s *checking) consult(ctx context.Context, targets []*target, options Options) ([]*target, error) {
	if err := s.release.check(s.release.store, options.Await); err != nil {
		return nil, err
	}
	inv, err := s.release.load(ctx)
	switch {
	case err != nil:
		return nil, err
	case inv == nil:
		s.stale = fmt.Sprintf("the release %s has no inventory in namespace %s", s.release.name, s.release.store.ref.Namespace)
	case inv.Deleted():
		s.stale, inv = fmt.Sprintf("the release %s has been deleted, but for objects that had to stay", s.release.name), nil
	case options.ReleaseVersion != "" && options.ReleaseVersion != inv.Version:
		s.stale = fmt.Sprintf("the release is at version %q, not %q", inv.Version, options.ReleaseVersion)
	}
	if inv == nil && len(targets) == 0 {
		return nil, &Error{Reason: ErrOutdated, Message: s.stale}
	}
	if inv == nil || len(targets) > 0 && options.HealthOnly {
		return targets, nil
	}
	listed, err := s.listed(ctx, inv, targets)
	return append(targets, listed...), err
}

// listed returns the objects of the inventory that count beside the manifests, if any.
func (s *checking) listed(ctx context.Context, inv *inventory.Inventory, manifests []*target) ([]*target, error) {
	given := map[inventory.Key]*target{}
	for _, t := range notSkipped(manifests) {
		given[t.key()] = t
	}
	for _, entry := range inv.Entries {
		if t := given[inventory.KeyOf(entry.Ref)]; t != nil {
			t.entry = &entry
		}
	}
	entries := slices.DeleteFunc(inv.Entries, func(entry inventory.Entry) bool {
		return given[inventory.KeyOf(entry.Ref)] != nil || len(given) > 0 && entry.Retired && inv.Pruning == ""
	})
	listed, err := s.release.locateAll(ctx, entries)
	if err != nil {
		return nil, err
	}
	s.entries, s.surplus = map[*target]inventory.Entry{}, map[*target]string{}
	var unwanted []*target
	for i, t := range listed {
		if s.entries[t] = entries[i]; entries[i].Retired || len(given) > 0 {
			unwanted = append(unwanted, t)
		}
	}
	if err := s.release.readAll(ctx, unwanted, false); err != nil {
		return nil, err
	}
	ignored := map[*target]bool{}
	for _, t := range unwanted {
		switch retired := s.entries[t].Retired; {
		case annotations.Get(t.live, annotations.Release) != s.release.owner: // it is gone or another's
			ignored[t] = true
		case retired && inv.Pruning != "":
			s.surplus[t] = "the last apply ended before it had pruned"
		case retired:
			t.warnings = append(t.warnings, "the last apply did not list it")
		case t.live.GetGenerateName() != "": // its manifest has no name, and so cannot be given
			ignored[t] = true
		default:
			s.surplus[t] = "the release holds it, and the manifests do not"
		}
	}
	return slices.DeleteFunc(listed, func(t *target) bool { return ignored[t] }), nil
}

func (s *checking) lookAll(ctx context.Context, targets []*target) {
	each(targets, func(_ int, t *target, _ func()) {
		if ctx.Err() == nil {
			s.look(ctx, t)
		}
	})
}

// look answers the two questions about one object, each by itself.
func (s *checking) look(ctx context.Context, t *target) {
	ref := t.ref
	if t.served() {
		ref.APIVersion = t.resource.GroupVersion().String()
	}
	var result await.Result
	err := s.call(ctx, transient, func(ctx context.Context) (err error) {
		result, err = s.waiter.Read(ctx, ref.Object(), s.options.Await...)
		return err
	})
	if e := (*await.Error)(nil); errors.As(err, &e) {
		err = e
	} else {
		err = s.explain(ctx, t, err)
	}
	if err != nil {
		s.finish(t, result, err)
		return
	}
	if t.live = result.Object; result.State == awaiters.Missing {
		t.live = nil
	}
	why, paths, err := s.outdated(ctx, t)
	if !secret.Is(t.ref) {
		t.live = nil
	}
	if why != "" {
		why = s.redact(why)
		s.update(t, func(item *Item) { item.Outdated, item.Why, item.Paths = true, why, s.redactAll(paths) })
		err = &Error{Ref: t.ref, Reason: ErrOutdated, Message: why}
	}
	if err == nil {
		err = result.Err()
	}
	s.finish(t, result, err)
}

// outdated says why the object is not what was asked for, if it is not.
func (s *checking) outdated(ctx context.Context, t *target) (why string, paths []string, err error) {
	entry, listed := s.entries[t]
	if !listed && s.options.HealthOnly {
		return s.stale, nil, nil
	}
	if !listed && t.live != nil {
		wanted, live, err := s.compare(ctx, t, WriteOptions{FieldManager: s.options.FieldManager})
		if e := (*Error)(nil); errors.As(err, &e) && e.invalid { // as when an immutable part loses a field
			return "it differs, and the server would refuse the change; a dry run of the apply says why", nil, nil
		}
		if err != nil {
			return "", nil, err
		}
		if paths = fields.Diff(wanted, live); paths != nil {
			return "it differs in " + some(paths), paths, nil
		}
		if entry.Hash, err = t.hash(); err != nil {
			return "", nil, err
		}
	}
	switch hash := annotations.Get(t.live, annotations.Hash); {
	case t.live == nil:
		why = "it does not exist"
	case s.stale != "":
		why = s.stale
	case s.surplus[t] != "":
		why = s.surplus[t]
	case entry.Retired: // no manifest asks for it, so no apply could bring it up to date
	case hash != "" && !isHash(hash):
		why = fmt.Sprintf("its %s annotation says %q", annotations.Hash, hash)
	case hash == "" && (s.release != nil || annotations.Get(t.live, annotations.Release) != ""):
		why = "it has no " + annotations.Hash + " annotation"
	case s.release == nil:
	case annotations.Get(t.live, annotations.Release) != s.release.owner:
		why = "it does not belong to the release " + s.release.name
	case hash != entry.Hash:
		why = "it was applied from another manifest"
	case entry.Secret && entry.ResourceVersion == "":
		why = "the last apply did not record its write"
	case entry.Secret && entry.ResourceVersion != t.live.GetResourceVersion():
		why = "it has changed since it was applied"
	}
	return why, nil, nil
}
