package wait

import (
	"cmp"
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
	"github.com/kubeawait/kubeawait/provider/internal/outputs"
)

// defaultTimeout is that of a wait for the first match of a selector.
const defaultTimeout = 10 * time.Minute

// Awaited is what a wait on many objects, or its refresh, has found.
type Awaited struct {
	// Confirmed says that no verdict rests on silence or on skip.
	Confirmed bool
	Addresses map[string][]string
}

// ForMany is [ForOne] for a selector or a Helm release. The resource's timeout bounds it as a whole.
func ForMany(ctx context.Context, op lifecycle.Operation, t Target, own lifecycle.Settings) (Awaited, error) {
	op.Timeout = cmp.Or(op.Timeout, own.Timeout())
	ctx, cancel := op.WithTimeout(ctx)
	defer cancel()
	report, err := op.WithProgress(apply.Options{Namespace: t.Namespace, Await: waitOptions(op, own)}, func(options apply.Options) (apply.Report, error) {
		if t.HelmRelease != "" {
			return op.Client.Cluster.WaitHelm(ctx, t.HelmRelease, options)
		}
		return waitForSelected(ctx, op, t, options)
	})
	op.WarnOf(report, nil)
	if err != nil {
		return Awaited{}, op.FailuresOf(report, err, nil)
	}
	return awaitedIn(report, t), nil
}

func waitForSelected(ctx context.Context, op lifecycle.Operation, t Target, options apply.Options) (apply.Report, error) {
	cluster := op.Client.Cluster
	looking, cancel := context.WithTimeout(ctx, cmp.Or(op.Timeout, op.Client.Settings.Timeout(), defaultTimeout))
	defer cancel()
	kinds, err := cluster.ResolveKinds(looking, t.kindName())
	for errors.Is(err, apply.ErrUnknownKind) && t.APIVersion != "" && looking.Err() == nil { // as for one object, its CRD may come later
		kinds, err = cluster.ResolveKinds(looking, t.kindName())
	}
	if err == nil {
		_, err = cluster.SelectKinds(looking, kinds, t.selection(true))
	}
	if err != nil {
		return apply.Report{}, err
	}
	return cluster.WaitSelected(ctx, kinds, t.selection(true), options)
}

func (t Target) selection(wait bool) apply.SelectOptions {
	return apply.SelectOptions{Namespace: t.Namespace, Labels: t.Selector, Wait: wait}
}

// FoundMany is what the refresh of a wait on many objects has found.
type FoundMany struct {
	Awaited
	// Gone says that nothing matches, or that there is no such release. Unready says what else is wrong.
	Gone    bool
	Unready error
}

// RefreshMany checks whether the objects of such a wait are still ready.
func RefreshMany(ctx context.Context, op lifecycle.Operation, t Target, own lifecycle.Settings) (FoundMany, error) {
	ctx, cancel := context.WithTimeout(ctx, lifecycle.ReadLimit)
	defer cancel()
	options := apply.Options{Namespace: t.Namespace, HealthOnly: true, Await: append(waitOptions(op, own), lifecycle.QuietLook...)}
	var report apply.Report
	var err error
	if t.HelmRelease != "" {
		report, err = op.Client.Cluster.StatusHelm(ctx, t.HelmRelease, options)
	} else {
		report, err = statusOfSelected(ctx, op, t, options)
	}
	switch {
	case lifecycle.CannotTell(err):
		return FoundMany{}, err
	case len(report.Items) == 0 && (err == nil || errors.Is(err, apply.ErrUnknownKind)),
		len(report.Items) <= 1 && errors.Is(err, await.ErrGone): // an uninstalled revision is reported too
		return FoundMany{Gone: true}, nil
	}
	op.WarnOf(report, lifecycle.IsIgnoredSetting)
	return FoundMany{Awaited: awaitedIn(report, t), Unready: err}, nil
}

func statusOfSelected(ctx context.Context, op lifecycle.Operation, t Target, options apply.Options) (apply.Report, error) {
	cluster := op.Client.Cluster
	kinds, err := cluster.ResolveKinds(ctx, t.kindName())
	if err != nil {
		return apply.Report{}, err
	}
	refs, err := cluster.SelectKinds(ctx, kinds, t.selection(false))
	if len(refs) > 0 { // only a selection that may wait leaves out what is being deleted, or has been replaced
		looking, cancel := context.WithTimeout(ctx, lifecycle.ContactLimit)
		defer cancel()
		refs, err = cluster.SelectKinds(looking, kinds, t.selection(true))
	}
	if errors.Is(err, await.ErrTimeout) && ctx.Err() == nil {
		return apply.Report{}, nil
	}
	if len(refs) == 0 {
		return apply.Report{}, err
	}
	objects := make([]*unstructured.Unstructured, len(refs))
	for i, ref := range refs {
		objects[i] = ref.Object()
	}
	return cluster.Status(ctx, objects, options)
}

func awaitedIn(report apply.Report, t Target) Awaited {
	awaited := Awaited{Confirmed: true, Addresses: map[string][]string{}}
	for _, item := range report.Items {
		noLongerCounts := item.Result.Object == nil && (item.Result.State == awaiters.Gone || item.Result.State == awaiters.Terminating)
		if noLongerCounts {
			continue
		}
		awaited.Confirmed = awaited.Confirmed && item.Result.Confirmed
		if outputs.HasAddresses(item.Ref) {
			awaited.Addresses[outputs.Key(item.Ref, t.Namespace)] = outputs.Addresses(item.Result.Object)
		}
	}
	return awaited
}
