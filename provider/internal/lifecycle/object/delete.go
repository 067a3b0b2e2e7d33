package object

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

// Delete deletes a resource's object, and waits until it is gone. It leaves one that belongs to anything
// else, and fails if it cannot find that out. Only a host that records holders needs unchanged.
func Delete(ctx context.Context, op lifecycle.Operation, r Resource, unchanged Unchanged) (await.Result, error) {
	ctx, cancel := op.WithTimeout(ctx)
	defer cancel()
	host := op.Client.Host
	live, err := get(ctx, op.Client, r.Ref)
	if live == nil && err == nil && r.UID != "" && !resources.BuiltIn(r.Ref.GroupVersionKind().Group) {
		return remove(ctx, op, r, r.UID) // its dependents may be left
	}
	if live == nil {
		return await.Result{}, err
	}
	handover, err := op.Client.Lock(ctx, string(live.GetUID()), r.Ref.String())
	if err != nil {
		return await.Result{}, err
	}
	defer handover.Unlock()

	if !host.RecordsHolders && owns(host, r, live) {
		switch {
		case handover.Adopted:
			return await.Result{}, nil
		case handover.Refused:
			return await.Result{}, fmt.Errorf("%s was not deleted\nAnother resource of this run describes it, and could not take it over. "+
				"To rename a resource, use a moved block", r.Ref)
		}
	}
	shared := false
	if host.RecordsHolders && len(holdersOf(live)) > 1 {
		// Another holder may have left while we waited for the lock. In a destroy, each would leave the object to the other.
		live, err = get(ctx, op.Client, r.Ref)
		shared = live != nil && owns(host, r, live) && len(holdersOf(live)) > 1
		if shared {
			err = removeHolder(ctx, op, r, live, unchanged)
		}
		if live == nil || err != nil {
			return await.Result{}, err
		}
	}
	reason := whyNotDelete(host, r, live, shared)
	if reason != "" {
		op.Warn(r.Ref.String()+" was not deleted", reason)
		return await.Result{}, nil
	}
	return remove(ctx, op, r, live.GetUID())
}

// remove deletes the resource's object if it has that UID, and waits until it is gone.
func remove(ctx context.Context, op lifecycle.Operation, r Resource, uid types.UID) (await.Result, error) {
	// The settings are those last written, whatever has been added to the live object.
	target := r.Ref.Object()
	target.SetUID(uid)
	target.SetAnnotations(r.Manifest.GetAnnotations())
	dropInvalidSettings(target) // a refresh or an import may have copied one
	options := objectOptions(op, r)
	removed, err := op.Client.Cluster.Remove(ctx, target, apply.RemoveOptions{Await: options})
	if removed == nil {
		return await.Result{}, err
	}
	return op.Client.Cluster.Waiter().Delete(ctx, removed, options...)
}

func whyNotDelete(h lifecycle.Host, r Resource, live *unstructured.Unstructured, shared bool) string {
	owner := takenBy(h, live)
	switch {
	case owner != "" && !r.Imported:
		return "it belongs to " + owner + " now"
	case shared && lastWriter(live) == r.Holder:
		return "an earlier resource still holds it. If that one has another manifest, " +
			"run pulumi up --refresh in its stack. If it is in no stack any more, delete the object with kubectl"
	case owns(h, r, live) && !shared:
		return ""
	case h.RecordsHolders:
		return "it belongs to something else now, such as this resource's replacement. " +
			"To make an object anew under its name, set the option deleteBeforeReplace"
	}
	return "another object has taken its name"
}
