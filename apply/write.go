package apply

import (
	"cmp"
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/writer"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/fields"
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
	// manager owns nothing. So a retry adopts its own object, but never someone else's.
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
// As in [Client.Apply], nulls and repeated list entries are corrected, and the fields that the manifest sets are taken from
// a client-side kubectl apply. If the manifest drops a field that another tool, such as Helm, also owns, the field would
// stay. That is [ErrRefused], unless Force is set, which removes the field.
//
// If the manifest of a Deployment, StatefulSet or ReplicaSet drops spec.replicas, the count
// stays, since the caller may write an autoscaler next. For other kinds it stays if one exists.
// A chart's hook for a deletion, a rollback or a test is not created, since that would run
// it: the error is [await.ErrInvalid].
func (c *Client) Write(ctx context.Context, manifest *unstructured.Unstructured, options WriteOptions) (Written, error) {
	find := c.kinds.WaitFor
	if options.DryRun {
		find = c.kinds.Find
	}
	ctx, common := redacting(ctx, c.waiter, Options{Namespace: options.Namespace, Await: options.Await}, manifest)
	in, err := prepareOne(ctx, c.waiter, manifest, common, core.ParseManifest, find)
	if err != nil {
		return Written{}, err
	}
	in, err = c.reader.Read(ctx, in, !options.Create)
	if err != nil {
		return Written{}, err
	}
	hook := hooks.NotForDeploy(in.Manifest)
	if hook != "" && in.Live == nil {
		return Written{}, core.Invalid(in.Ref, "it is marked %s, so a deploy must not run it: leave it out, or remove the annotation", hook)
	}
	request := options.request(in)
	if options.Create {
		err = writer.RefuseExisting(in, request)
	}
	if err == nil && isBare(in.Manifest) {
		in, err = in.WithHash() // the server records no manager that owns no field, and a retry must know its own object
	}
	if err == nil && options.Imported && !options.DryRun && in.Live != nil {
		err = c.writer.Adopt(ctx, in, request)
	}
	if err != nil {
		return Written{}, err
	}
	applied, err := c.writer.Apply(ctx, in, request)
	if err != nil {
		return Written{}, err
	}
	return Written{Object: applied.Object, Previous: applied.Previous, Action: actionOf(in, applied)}, nil
}

func (o WriteOptions) request(in core.Input) writer.Options {
	return writer.Options{
		FieldManager: o.FieldManager, Force: o.Force, DryRun: o.DryRun, Autoscalers: writer.AutoscalersFor(in),
		NoTakeover: true, LeaveShared: o.Imported, // the first plan after an import does not show what the former owner had set
		FormerManagers: func(*unstructured.Unstructured) []string { return []string{o.FormerFieldManager} },
	}
}

// isBare reports whether a manifest holds nothing but the object's identity.
func isBare(manifest *unstructured.Unstructured) bool {
	rest := core.ShallowCopy(manifest).Object
	delete(rest, "apiVersion")
	delete(rest, "kind")
	delete(status.Map(rest, "metadata"), "name")
	delete(status.Map(rest, "metadata"), "namespace")
	return fields.IsEmpty(rest)
}

func actionOf(in core.Input, applied writer.Applied) Action {
	switch {
	case in.Unreadable || applied.Paths != nil:
		return Updated
	case applied.Previous == nil:
		return Created
	}
	return Unchanged
}

// RemoveOptions adjusts [Client.Remove].
type RemoveOptions struct {
	// Namespace is that of an object that names none. Empty means "default".
	Namespace string
	// Propagation applies unless pulumi.com/deletionPropagationPolicy names another.
	// Empty means the foreground, so that the object outlasts its pods. For a custom resource it
	// means the background, and the wait outlasts its pods.
	Propagation metav1.DeletionPropagation
	// Await holds the options of the wait that will follow, to be validated first.
	Await []await.Option
}

// Remove asks for an object's deletion, and does not wait for it. If the object has
// a UID, no other object of its name is touched. Remove returns what to pass to
// [await.Client.Delete] of this Client's [Client.Waiter], or nil if the object is already gone.
// A custom resource counts as gone only once no owner reference names it, so that a repeated deletion still awaits its dependents.
//
// A bad setting is refused, unless the object has a resourceVersion and so came from the cluster. Then the wait warns of it.
func (c *Client) Remove(ctx context.Context, object *unstructured.Unstructured, options RemoveOptions) (*unstructured.Unstructured, error) {
	ctx, common := redacting(ctx, c.waiter, Options{Namespace: options.Namespace, Await: options.Await}, object)
	parse, isLive := core.Parse, object != nil && object.GetResourceVersion() != ""
	if isLive {
		parse = parseReference
	}
	in, err := prepareOne(ctx, c.waiter, object, common, parse, c.kinds.FindIfServed)
	if err != nil {
		return nil, err
	}
	if isLive {
		in, _ = withSettingsOf(in, object)
	}
	in, err = c.reader.Read(ctx, in, object.GetUID() != "")
	if in.Unreadable {
		in.Live = core.ShallowCopy(object)
		in.Live.SetNamespace(in.Ref.Namespace)
	}
	in.Settings.Propagation = cmp.Or(in.Settings.Propagation, options.Propagation)
	requested := false
	if err == nil && in.Live != nil && (object.GetUID() == "" || object.GetUID() == in.Live.GetUID()) {
		requested, err = c.writer.Delete(ctx, in, false)
	}
	if err == nil && !requested {
		in, err = c.writer.Former(ctx, in)
	}
	if err != nil || in.Live == nil {
		return nil, err
	}
	return deletedObject(in), nil
}
