package release

import (
	"context"
	"errors"
	"slices"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

// Delete deletes a release, and waits until it is gone. It leaves one that has passed to anything else.
func Delete(ctx context.Context, op lifecycle.Operation, r Resource) error {
	ctx, cancel := op.WithTimeout(ctx)
	defer cancel()
	handover, err := lock(ctx, op.Client, r)
	if err != nil {
		return err
	}
	defer handover.Unlock()
	found, err := op.Client.Cluster.GetRelease(ctx, r.Namespace, r.Name)
	switch {
	case err != nil:
		return err
	case found != nil && !r.Record.holds(found):
		op.Warn("The release "+r.String()+" was not deleted", "it belongs to something else now, such as this resource's replacement")
		return nil
	case handover.Created && found == nil: // its objects are those of the new one
		return nil
	case handover.Refused:
		return errors.New("the release " + r.String() + " was not deleted\nAnother resource of this run describes it. " +
			"To rename a resource, use " + op.Client.Host.HowToRename)
	}
	held := r.earlierContents()
	options := releaseOptions(op, r, held)
	options.Host.Manifests, options.Host.Objects = held.Manifests(nil), r.Record.objects(held)
	report, err := op.WithProgress(options, func(options apply.Options) (apply.Report, error) { return op.Client.Cluster.Delete(ctx, nil, options) })
	op.WarnOf(report, nil)
	i := slices.IndexFunc(report.Items, func(item apply.Item) bool { return item.Hook != "" && item.Err != nil })
	if i >= 0 {
		op.Warn(report.Items[i].Ref.String()+" is a "+report.Items[i].Hook+" hook", "A repeat runs it again. To do without the hooks, first apply "+op.Client.Host.NoHooks+".")
	}
	return op.FailuresOf(report, err, placeIn(held))
}
