package release

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/hooks"
	"github.com/kubeawait/kubeawait/provider/internal/contents"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

// perObjectLimit is added, for each object of a release, to the time that a refresh or a dry run may take.
const perObjectLimit = 100 * time.Millisecond

// Found is what a refresh or an import found.
type Found struct {
	// Record is nil if the release is gone, or has passed to something else. The host then drops the resource.
	Record *Record
	// Problems says, a line each, which objects have drifted or are not ready.
	Problems []string
}

// Read is a refresh or, for a resource with no Holder, an import. It writes nothing.
func Read(ctx context.Context, op lifecycle.Operation, r Resource) (Found, error) {
	held := r.earlierContents()
	limited, cancel := context.WithTimeout(ctx, lifecycle.ReadLimit)
	defer cancel()
	found, err := op.Client.Cluster.GetRelease(limited, r.Namespace, r.Name)
	importing := r.Record.Holder == ""
	switch {
	case err != nil, found == nil && len(held.Objects) == 0, found != nil && found.Deleted:
		return Found{}, err
	case found != nil && importing:
		r.Record = Record{Holder: newHolder(op.Client.Host), Imported: true, ImportedFrom: found.Holder}
	case found != nil && !r.Record.holds(found):
		op.Warn("The resource leaves the state", (&HeldError{ID: r.ID, Stored: true, holder: found.Holder}).Error())
		return Found{}, nil
	}

	report, compared, err := status(ctx, op, r, held)
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return Found{}, ctx.Err()
	case found == nil && !slices.ContainsFunc(report.Items, r.mayStillOwn):
		return Found{}, nil
	case len(report.Items) == 0 && importing:
		return Found{}, err
	case len(report.Items) == 0 && err != nil:
		op.Warn("Not refreshed", err.Error())
		return Found{Record: &r.Record}, nil
	}
	op.WarnOf(report, lifecycle.IsIgnoredSetting)
	if compared {
		warnOfUnchecked(op, report)
	}
	return refreshed(r, held, report, compared), nil
}

// Exists reports whether the cluster has a stored resource's release, and not only another of its name.
func Exists(ctx context.Context, op lifecycle.Operation, r Resource) (bool, error) {
	found, err := op.Client.Cluster.GetRelease(ctx, r.Namespace, r.Name)
	return found != nil && r.Record.holds(found), err
}

// mayStillOwn reports whether an object is left of a release whose inventory is gone.
func (r Resource) mayStillOwn(item apply.Item) bool {
	return annotations.Get(item.Result.Object, annotations.Release) == r.String() || lifecycle.CannotTell(item.Result.Err())
}

func statusOptions(op lifecycle.Operation, r Resource, held contents.Contents) apply.Options {
	options := releaseOptions(op, r, held)
	options.Await = append(options.Await, lifecycle.QuietLook...)
	return options
}

// status compares the objects with their manifests. Without those, or if they no longer fit the cluster, it checks the objects in the inventory.
func status(ctx context.Context, op lifecycle.Operation, r Resource, held contents.Contents) (_ apply.Report, compared bool, _ error) {
	options := statusOptions(op, r, held)
	look := func(held contents.Contents, limit time.Duration) (apply.Report, error) {
		ctx, cancel := context.WithTimeout(ctx, limit+time.Duration(len(r.Record.Members))*perObjectLimit)
		defer cancel()
		return op.Client.Cluster.Status(ctx, held.Manifests(func(o *contents.Object) bool { return o.GetName() != "" }), options)
	}
	if slices.ContainsFunc(held.Objects, (*contents.Object).Lasts) {
		report, err := look(held, lifecycle.DriftLimit)
		timedOut := slices.ContainsFunc(report.Items, func(item apply.Item) bool { return item.Unfinished || errors.Is(item.Err, await.ErrTimeout) })
		if err == nil || len(report.Items) > 0 && !timedOut {
			return report, true, err
		}
		op.Warn("Drift not checked", err.Error())
	}
	report, err := look(contents.Contents{}, lifecycle.ReadLimit)
	return report, false, err
}

// warnOfUnchecked names the first object whose dry run failed. A plan often runs without the right to patch, which that takes.
func warnOfUnchecked(op lifecycle.Operation, report apply.Report) {
	i := slices.IndexFunc(report.Items, isUnchecked)
	if i >= 0 {
		op.Warn("Drift not checked", op.Client.Host.Reword(report.Items[i].Err.Error()))
	}
}

func isUnchecked(item apply.Item) bool {
	var failure *apply.Error
	return !item.Outdated && (lifecycle.CannotTell(item.Err) || errors.As(item.Err, &failure))
}

// refreshed returns the record with what a refresh has found. What it could not find out stays as it was.
func refreshed(r Resource, held contents.Contents, report apply.Report, compared bool) Found {
	record, earlier := r.Record, membersByObject(r.Record.Members)
	found, listed := Found{Record: &record}, map[string]bool{}
	record.Members = nil
	confirmed := true
	for _, item := range report.Items {
		o, old, health := held.Find(item.Ref), earlier[objectKey(item.Ref)], item.Result.Err()
		m := memberOf(item, held, r.Namespace)
		m.WaitSkipped = old.WaitSkipped
		isMissing := item.Result.State == awaiters.Missing
		switch {
		case item.Action == apply.Skipped, o != nil && !o.Lasts(), o == nil && hooks.Of(item.Result.Object).IsHook():
			if item.Outdated && compared && o != nil {
				record.Failed, found.Problems = true, append(found.Problems, item.Err.Error())
			}
			continue
		case listed[m.Key]:
			continue
		case item.Unfinished || item.Result.State == "" || lifecycle.CannotTell(health):
			m.State, m.Drift, m.Addresses = cmp.Or(old.State, Ready), old.Drift, old.Addresses
		case item.Outdated && (compared || isMissing):
			m.State, m.Drift, found.Problems = outdated, item.Why, append(found.Problems, item.Err.Error())
		case health != nil && !m.WaitSkipped:
			m.State, record.Unready, found.Problems = string(item.Result.State), true, append(found.Problems, health.Error())
		}
		if isMissing {
			m.State = missing
		}
		confirmed = confirmed && item.Result.Confirmed
		record.Members, listed[m.Key] = append(record.Members, m), true
	}
	record.Confirmed = record.Ready() && (record.Confirmed || record.Imported && confirmed)
	found.Problems = found.Problems[:min(len(found.Problems), lifecycle.MaxReported)]
	return found
}
