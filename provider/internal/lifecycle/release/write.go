package release

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/provider/internal/contents"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

// afterFailureLimit bounds the one read that follows a failed Create, which may have been cancelled or timed out.
const afterFailureLimit = 3 * time.Second

// Outcome tells the host what to store after a Create or an Update, also one that returned an error.
type Outcome struct {
	// Record is nil if the state stays as it is.
	Record *Record
	// Written says that the cluster has some or all of the planned manifests, so that the host stores the planned inputs.
	Written bool
}

// Create applies a new release, and refuses one that exists with a [HeldError].
// After an error the outcome has a Record if the inventory may be the resource's. Terraform must not store it.
func Create(ctx context.Context, op lifecycle.Operation, r Resource) (Outcome, error) {
	limited, cancel := op.WithTimeout(ctx)
	defer cancel()
	host, cluster := op.Client.Host, op.Client.Cluster
	holder := newHolder(host)
	held, err := r.contents()
	if err == nil {
		err = reserve(limited, op, r, held)
	}
	if err != nil {
		return Outcome{}, err
	}
	stored := Resource{Record: Record{Holder: holder, Predecessors: r.Predecessors}}
	if host.DropsFailedCreate {
		stored.Record.Holder = notStored
	}
	outcome, err := applyRelease(limited, op, stored, r, contents.Contents{}, held)
	if err == nil && host.DropsFailedCreate {
		outcome.Record.Holder = holder
		err = cluster.SetReleaseHolder(ctx, r.Namespace, r.Name, holder)
	}
	if err == nil || outcome.Written {
		return outcome, err
	}

	ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), afterFailureLimit)
	defer cancel()
	found, readErr := cluster.GetRelease(ctx, r.Namespace, r.Name)
	if readErr == nil && (found == nil || !stored.Record.holds(found)) {
		return Outcome{}, err
	}
	stored.Record.Failed = true
	return Outcome{Record: &stored.Record}, err
}

// reserve makes sure that a Create is the only one of its run for the release, and may apply it.
func reserve(ctx context.Context, op lifecycle.Operation, r Resource, held contents.Contents) error {
	handover, err := lock(ctx, op.Client, r)
	if err != nil {
		return err
	}
	defer handover.Unlock()
	if handover.Created {
		return fmt.Errorf("two resources describe the release %s, and each would prune the other's objects: give them different names", r)
	}
	_, err = refuseExisting(ctx, op, r, held)
	var isHeld *HeldError
	handover.Created, handover.Refused = err == nil, handover.Refused || errors.As(err, &isHeld)
	return err
}

// Update applies the planned release over the stored one, or only awaits it if there is nothing to write.
func Update(ctx context.Context, op lifecycle.Operation, stored, planned Resource) (Outcome, error) {
	ctx, cancel := op.WithTimeout(ctx)
	defer cancel()
	before := stored.earlierContents()
	held, err := planned.contents()
	if err != nil {
		return Outcome{}, err
	}
	found, err := op.Client.Cluster.GetRelease(ctx, stored.Namespace, stored.Name)
	exists := found != nil && !found.Deleted
	switch {
	case err != nil:
		return Outcome{}, err
	case exists && !stored.Record.holds(found):
		return Outcome{}, &HeldError{ID: stored.ID, Stored: true, holder: found.Holder}
	case !exists || needsApply(stored, planned, before, held):
		return applyRelease(ctx, op, stored, planned, before, held)
	}
	report, err := op.WithProgress(releaseOptions(op, planned, held), func(options apply.Options) (apply.Report, error) {
		return op.Client.Cluster.Wait(ctx, nil, options)
	})
	if errors.Is(err, await.ErrGone) || errors.Is(err, apply.ErrOutdated) { // no refresh has seen that yet
		return applyRelease(ctx, op, stored, planned, before, held)
	}
	op.WarnOf(report, nil)
	return Outcome{Record: recordAfter(stored.Record, planned, held, report, err), Written: true}, op.FailuresOf(report, err, placeIn(held))
}

// needsApply is false where a wait will do. An apply would also run the hooks, such as a database's migration.
func needsApply(stored, planned Resource, before, after contents.Contents) bool {
	record := stored.Record
	return record.Failed || record.Imported || record.drifted() != nil || record.Manager != planned.Manager() ||
		planned.TakeOwnership && !stored.TakeOwnership || !contents.Same(before, after)
}

// releaseOptions are those that all calls on a release share. The secrets of every given version are hidden.
func releaseOptions(op lifecycle.Operation, r Resource, versions ...contents.Contents) apply.Options {
	options := op.AwaitOptions(await.Defaults(r.Settings.Options()...))
	for _, held := range versions {
		options = append(options, await.RedactSecrets(held.Secrets()...))
	}
	return apply.Options{Namespace: r.Namespace, Release: r.Name, FieldManager: r.FieldManager, NoHooks: r.NoHooks, Await: options}
}

// applyOptions are those of an apply, and of its dry run.
func applyOptions(op lifecycle.Operation, stored, planned Resource, before, after contents.Contents) apply.Options {
	options := releaseOptions(op, planned, before, after)
	options.Force, options.TakeOwnership, options.CreateNamespace, options.NoCheck = planned.Force, planned.TakeOwnership, planned.CreateNamespace, planned.NoCheck
	options.Prune, options.EmptySources = true, after.Empty(before)
	options.Host = apply.HostState{Holder: stored.Record.Holder, Objects: stored.Record.objects(before), Drifted: stored.Record.drifted()}
	for _, former := range slices.Concat(stored.Record.Predecessors, planned.Predecessors) {
		options.Host.FormerReleases = append(options.Host.FormerReleases, former.Release)
	}
	return options
}

func applyRelease(ctx context.Context, op lifecycle.Operation, stored, planned Resource, before, after contents.Contents) (Outcome, error) {
	options := applyOptions(op, stored, planned, before, after)
	var report apply.Report
	err := op.Client.WhileNamespaceIsMissing(ctx, func() (mayRepeat bool, err error) {
		report, err = op.WithProgress(options, func(options apply.Options) (apply.Report, error) {
			return op.Client.Cluster.Apply(ctx, after.Manifests(nil), options)
		})
		ranOnce := func(item apply.Item) bool {
			o := after.Find(item.Ref)
			return wasWritten(item) && o != nil && !o.Lasts()
		}
		return !slices.ContainsFunc(report.Items, ranOnce), err
	})
	op.WarnOf(report, nil)
	outcome := Outcome{Written: slices.ContainsFunc(report.Items, wasWritten)}
	switch {
	case err == nil || outcome.Written:
		outcome.Record, outcome.Written = recordAfter(stored.Record, planned, after, report, err), true
	case len(report.Items) > 0 && !isFinalRefusal(err): // a write may have been stored all the same
		stored.Record.Failed, stored.Record.Confirmed = true, false
		outcome.Record = &stored.Record
	}
	return outcome, op.FailuresOf(report, err, placeIn(after))
}

func wasWritten(item apply.Item) bool { return item.Action != "" && item.Action != apply.Skipped }

func isFinalRefusal(err error) bool {
	var refusal *apply.Error
	return errors.As(err, &refusal) && !refusal.Uncertain && !errors.Is(err, await.ErrTimeout) && !errors.Is(err, context.Canceled)
}

// lock orders the operations of one run on a release.
func lock(ctx context.Context, c *lifecycle.Client, r Resource) (*lifecycle.Handover, error) {
	return c.Lock(ctx, r.String(), "the release "+r.String())
}
