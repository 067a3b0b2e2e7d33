package apply

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/fields"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/hooks"
	"github.com/kubeawait/kubeawait/internal/status"
)

// WriteOptions adjusts [Client.Write] and [Client.Drift].
type WriteOptions struct {
	// Namespace is that of a manifest that names none. Empty means "default".
	Namespace string
	// FieldManager owns the written fields, unless pulumi.com/patchFieldManager
	// names another. Empty means [DefaultFieldManager].
	FieldManager string
	// FormerFieldManager is the manager of the caller's last write, if that may have been
	// another. Its fields go to the new manager first, so that they cause no conflict and
	// are removed when a manifest drops them.
	FormerFieldManager string
	// Force takes fields from other managers, as does pulumi.com/patchForce.
	Force bool
	// DryRun has the server check and answer the write, but store nothing. An
	// unknown kind is then not waited for.
	DryRun bool
	// Create refuses, with [ErrExists], an object that exists and in which the field
	// manager owns nothing. So a retry adopts its own object, and no stranger's.
	Create bool
	// Imported says that this is the first write to an object that the host has imported.
	// The object leaves the release or Pulumi stack that it was in, and a Secret keeps the
	// values that the manifest leaves out.
	Imported bool
	// Await holds the options of the wait that will follow, to be validated first. What they
	// redact is hidden in the write's errors too.
	Await []await.Option
}

// Written is the outcome of a write.
type Written struct {
	// Object is the server's response, for [await.Client.Creation] or [await.Client.Update].
	Object *unstructured.Unstructured
	// Previous is the object before the write, for [await.Previous]. It is nil if
	// there was none, or no right to read it.
	Previous *unstructured.Unstructured
	// Action is Created, Updated or Unchanged.
	Action Action
}

// Write applies one manifest, with strict validation, and does not wait for it.
//
// The manifest's settings are checked first. The server's own fields, as in the
// output of kubectl get, are left out, and so is the namespace of a cluster-wide
// kind. An unknown kind is waited for, for 15 s. A manifest with generateName and
// no name makes a new object each time; to update that object, set its name.
//
// If the manifest of a Deployment, StatefulSet or ReplicaSet drops spec.replicas, the count
// stays, since the caller may write an autoscaler next. For other kinds it stays if one exists.
// A chart's hook for a deletion, a rollback or a test is not created, since that would run
// it: the error is [await.ErrInvalid].
func (c *Client) Write(ctx context.Context, manifest *unstructured.Unstructured, options WriteOptions) (Written, error) {
	ctx, options.Await = c.redacting(ctx, options.Await, options.Namespace, manifest)
	t, err := newManifest(manifest, options.Namespace)
	if err != nil {
		return Written{}, err
	}
	if err := c.check(t, options.Await); err != nil {
		return Written{}, err
	}
	patience := kindPatience
	if options.DryRun {
		patience = 0
	}
	if err := c.resolve(ctx, t, patience); err != nil {
		return Written{}, err
	}
	if err := c.readBefore(ctx, t, !options.Create); err != nil {
		return Written{}, err
	}
	if hook := hooks.NotForDeploy(t.manifest); hook != "" && t.live == nil {
		return Written{}, invalid(t.ref, "it is marked %s, so a deploy must not run it: leave it out, or remove the annotation", hook)
	}
	if owner := t.manager(options); options.Create && t.live != nil && !ownsAnything(owner, t.live) && t.formerManager(options) == "" {
		return Written{}, &Error{Ref: t.ref, Reason: ErrExists, Message: fmt.Sprintf("the field manager %q owns nothing in it", owner)}
	}
	if t.bare() {
		// The server records no manager that owns no field, and a retry must know its own object.
		if _, err := t.stamp(); err != nil {
			return Written{}, err
		}
	}
	if options.Imported && !options.DryRun && t.live != nil {
		if err := c.adopt(ctx, t, options); err != nil {
			return Written{}, err
		}
	}
	object, err := c.serverSideApply(ctx, t, options)
	if err != nil {
		return Written{}, err
	}
	action, _ := t.outcome(object)
	return Written{Object: object, Previous: t.live, Action: action}, nil
}

// readBefore sets t.live or, if it is optional and forbidden, t.unread.
func (c *Client) readBefore(ctx context.Context, t *target, optional bool) (err error) {
	t.live, err = c.get(ctx, t)
	if optional && isForbidden(err) {
		t.unread, err = true, nil
	}
	return err
}

func (t *target) manager(options WriteOptions) string {
	return cmp.Or(t.settings.FieldManager, options.FieldManager, DefaultFieldManager)
}

func ownsAnything(manager string, live *unstructured.Unstructured) bool {
	return slices.ContainsFunc(live.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == manager })
}

// bare reports whether the manifest holds nothing but the object's identity.
func (t *target) bare() bool {
	rest := shallowCopy(t.manifest).Object
	delete(rest, "apiVersion")
	delete(rest, "kind")
	delete(status.Map(rest, "metadata"), "name")
	delete(status.Map(rest, "metadata"), "namespace")
	return isEmpty(rest)
}

// outcome tells what a write did, by its response. It forgets a t.live that turns
// out to be an earlier object of the same name.
func (t *target) outcome(written *unstructured.Unstructured) (Action, []string) {
	switch {
	case t.unread:
		return Updated, nil
	case t.live == nil || t.live.GetUID() != written.GetUID():
		t.live = nil
		return Created, nil
	}
	if paths := fields.Diff(t.compared(t.live), t.compared(written)); paths != nil {
		return Updated, paths
	}
	return Unchanged, nil
}

// compared returns the part of an object from the cluster that a write can change.
func (t *target) compared(object *unstructured.Unstructured) map[string]any {
	part := content(object).Object
	if _, given := t.manifest.Object["status"]; !given {
		delete(part, "status")
	}
	return part
}
