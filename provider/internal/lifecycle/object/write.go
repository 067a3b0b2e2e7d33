package object

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/managed"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

// Outcome tells the host what to store after a Create or an Update, also one that returned an error.
type Outcome struct {
	// Written says that the cluster has the new manifest, so any error is the wait's. The host
	// stores that manifest, and after an error has the next run write and wait again.
	Written bool
	// Result is that of the wait.
	Result await.Result
	// Uncertain says that the cluster may have either manifest of an Update. The host keeps
	// the old one, and has the next run write even if the change is reverted.
	Uncertain bool
	// FormerManager owned the fields before an Update whose write failed. The new manager may own them now.
	FormerManager string
}

// Create writes a new resource's object and awaits it. It adopts an object that an earlier
// attempt or another resource of this host wrote, and refuses any other with [apply.ErrExists].
func Create(ctx context.Context, op lifecycle.Operation, r Resource) (Outcome, error) {
	ctx, cancel := op.WithTimeout(ctx)
	defer cancel()
	var written apply.Written
	err := op.Client.WhileNamespaceIsMissing(ctx, func() (_ bool, err error) {
		written, err = writeNew(ctx, op, r)
		return true, err
	})
	if err == nil && op.Client.Host.RecordsHolders {
		err = addHolder(ctx, op.Client, written.Previous, r.Holder)
	}
	if err != nil {
		return Outcome{}, err // a resource that is not stored deletes nothing, and the next Create adopts what this one wrote
	}
	result, err := op.Client.Cluster.Waiter().Creation(ctx, written.Object, append(objectOptions(op, r), await.Previous(written.Previous), await.Sent(r.Manifest))...)
	return Outcome{Written: true, Result: result}, err
}

func writeNew(ctx context.Context, op lifecycle.Operation, r Resource) (apply.Written, error) {
	live, err := get(ctx, op.Client, await.RefOf(r.Manifest))
	if live != nil && live.GetDeletionTimestamp() != nil && managed.OwnsAnything(live, r.Manager()) { // a replacement's deletion was not awaited
		_, err = op.Client.Cluster.Waiter().Delete(ctx, live, append(objectOptions(op, r), await.Set("skip", "false"))...)
		live = nil
	}
	if err != nil {
		return apply.Written{}, err
	}
	manifest, options := withHolder(prepare(op.Client.Host, r.Manifest, r.Ref, live), r.Holder), writeOptions(op, r)
	options.Create = true
	if live == nil {
		return op.Client.Cluster.Write(ctx, manifest, options)
	}

	handover, err := op.Client.Lock(ctx, string(live.GetUID()), await.RefOf(live).String())
	if err != nil {
		return apply.Written{}, err
	}
	defer handover.Unlock()
	handover.Refused = true // unless the write goes through
	reason := whyNotAdopt(op.Client.Host, live)
	if reason != "" {
		return apply.Written{}, &apply.Error{Ref: await.RefOf(live), Reason: apply.ErrExists, Message: reason}
	}
	written, err := op.Client.Cluster.Write(ctx, manifest, options)
	if err == nil {
		handover.Adopted, handover.Refused = true, false
	}
	return written, err
}

// Ignored says which fields an Update leaves as the cluster has them. Each host sets one of the two.
type Ignored struct {
	// Covers is for Pulumi, which lists the ignored paths. It is nil if there are none.
	Covers func(Path) bool
	// Configured is for Terraform, which does not. It is the manifest before ignore_changes was
	// applied, so a field in which the planned one differs is ignored. Any other field may be.
	Configured *unstructured.Unstructured
}

// TakenError is the refusal to update an object that has passed to a release, or to the other host.
type TakenError struct {
	Ref   await.Ref
	Owner string
}

func (e *TakenError) Error() string { return e.Ref.String() + " belongs to " + e.Owner + " now" }

// Update writes the planned resource over the stored one, and awaits it. It also awaits a write
// that changes nothing, which is how a failed wait is retried.
func Update(ctx context.Context, op lifecycle.Operation, stored, planned Resource, ignored Ignored) (Outcome, error) {
	ctx, cancel := op.WithTimeout(ctx)
	defer cancel()
	host, ref := op.Client.Host, stored.Ref
	ref.APIVersion = planned.Manifest.GetAPIVersion()
	live, err := get(ctx, op.Client, ref)
	if err != nil {
		return Outcome{}, err
	}
	owner := takenBy(host, live)
	if owner != "" && !stored.Imported {
		return Outcome{}, &TakenError{Ref: ref, Owner: owner}
	}

	m := merge{
		Old: prepare(host, stored.Manifest, ref, live), New: prepare(host, planned.Manifest, ref, live), Live: live,
		Ignored: ignored.Covers, Retry: stored.WaitFailed,
	}
	options := writeOptions(op, planned)
	options.Imported, options.FormerFieldManager = stored.Imported, stored.lastManager(live, m.Old)
	m.Managers = []string{planned.Manager(), options.FormerFieldManager}
	if host.RecordsHolders {
		m.Managers = append(m.Managers, appliersOf(live, annotations.PulumiClaim)...)
	}
	configured := m.New
	if ignored.Configured != nil {
		configured = prepare(host, ignored.Configured, ref, live)
		m.Ignored = func(at Path) bool { return !equal(at.In(m.New.Object), at.In(configured.Object)) }
		m.MayIgnoreAny = true
	}

	manifest := m.Manifest()
	for _, key := range invalidSettings(manifest) {
		if annotations.Get(manifest, key) != annotations.Get(configured, key) { // it is ignored, and so came from the cluster
			annotations.Remove(manifest, key)
		}
	}
	written, err := op.Client.Cluster.Write(ctx, withHolder(manifest, planned.Holder), options)
	if err != nil {
		var failure *apply.Error
		return Outcome{Uncertain: errors.As(err, &failure) && failure.Uncertain, FormerManager: options.FormerFieldManager}, err
	}
	result, err := op.Client.Cluster.Waiter().Update(ctx, written.Object, append(options.Await, await.Previous(written.Previous), await.Sent(configured))...)
	return Outcome{Written: true, Result: result}, err
}
