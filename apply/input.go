package apply

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/plan"
	"github.com/kubeawait/kubeawait/apply/internal/writer"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/hooks"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/settings"
)

// parser makes an Input of one of the caller's objects.
type parser func(object *unstructured.Unstructured, namespace string) (core.Input, error)

// parseReference takes only an object's identity.
func parseReference(object *unstructured.Unstructured, namespace string) (core.Input, error) {
	in, err := core.Parse(object, namespace)
	return core.Reference(in.Ref), err
}

func parseNamedManifest(manifest *unstructured.Unstructured, namespace string) (core.Input, error) {
	in, err := core.ParseManifest(manifest, namespace)
	if err == nil && in.Generated {
		err = invalid("the %s with generateName %q has no name to look for", in.Ref.Kind, manifest.GetGenerateName())
	}
	return in, err
}

// withHooks reads the annotations of hooks, and marks as Skipped those that no deploy runs, whose kind need not be served.
// A hook always comes back as a manifest.
func withHooks(parse parser) parser {
	return func(object *unstructured.Unstructured, namespace string) (core.Input, error) {
		hook := hooks.Of(object)
		if !hook.IsHook() {
			return parse(object, namespace)
		}
		in, err := core.ParseManifest(object, namespace)
		in.Hook = hook
		if !hook.ForDeploy() {
			in = in.Skip("")
		}
		return in, err
	}
}

// withOrder reads the annotations that declare an order.
func withOrder(parse parser) parser {
	return func(object *unstructured.Unstructured, namespace string) (core.Input, error) {
		in, err := parse(object, namespace)
		if err != nil || in.Skipped {
			return in, err
		}
		in.Order, err = core.OrderOf(object)
		if err != nil {
			return in, core.Invalid(in.Ref, "%v", err)
		}
		return in, nil
	}
}

// prepare checks all the objects and finds their kinds. It returns each distinct object once.
func prepare(ctx context.Context, waiter *await.Client, objects []*unstructured.Unstructured, options Options,
	parse parser, find writer.Finder,
) ([]core.Input, error) {
	inputs, err := parseAll(waiter, objects, options, parse)
	if err != nil {
		return nil, err
	}
	return findAll(ctx, inputs, find)
}

// prepareDeploy is prepare for what is to be applied, or has been. A kind need not be served if the inputs may yet define it.
func (c *Client) prepareDeploy(ctx context.Context, objects []*unstructured.Unstructured, options Options, parse parser) ([]core.Input, error) {
	inputs, err := parseAll(c.waiter, objects, options, withOrder(withHooks(parse)))
	if err != nil {
		return nil, err
	}
	mayLackKind, neededNow := plan.MayLackKind(inputs, hooks.PreInstall, hooks.PreUpgrade), map[schema.GroupVersionKind]bool{}
	if options.NoHooks {
		mayLackKind = plan.MayLackKind(inputs)
	}
	for _, i := range core.Active(inputs) {
		in := inputs[i]
		mayWait := mayLackKind(in) || in.MayBeCustom() && in.Hook.IsHook() // a hook may not run at all
		neededNow[in.Ref.GroupVersionKind()] = neededNow[in.Ref.GroupVersionKind()] || !mayWait
	}
	return findAll(ctx, inputs, func(ctx context.Context, in core.Input) (core.Input, error) {
		if in.Definer != nil || neededNow[in.Ref.GroupVersionKind()] {
			return c.kinds.WaitUnlessDefined(ctx, in)
		}
		in, err := c.kinds.Find(ctx, in)
		if errors.Is(err, ErrUnknownKind) {
			return in, nil
		}
		return in, err
	})
}

// requireKinds is an error for an unknown kind that nothing can define, now that it is known which hooks run.
func (c *Client) requireKinds(ctx context.Context, inputs []core.Input, events plan.Events) error {
	mayLackKind := plan.MayLackKind(inputs, events.Pre...)
	needed, _ := core.Partition(inputs, func(in core.Input) bool { return !in.Skipped && !in.Served() && in.Definer == nil && !mayLackKind(in) })
	_, err := writer.Finder(c.kinds.WaitFor).FindAll(ctx, needed) // one that has come meanwhile is found again at its turn
	return err
}

func parseAll(waiter *await.Client, objects []*unstructured.Unstructured, options Options, parse parser) ([]core.Input, error) {
	inputs := make([]core.Input, len(objects))
	for i, object := range objects {
		in, err := parse(object, options.Namespace)
		if err == nil {
			in, err = withSettings(waiter, in, options.Await)
		}
		if err != nil {
			return nil, err
		}
		in.Position = i
		inputs[i] = in
	}
	return plan.Link(inputs, objects), nil
}

func findAll(ctx context.Context, inputs []core.Input, find writer.Finder) ([]core.Input, error) {
	inputs, err := find.FindAll(ctx, inputs)
	if err != nil {
		return nil, err
	}
	return plan.Distinct(inputs)
}

// prepareOne is prepare for a provider's call, which skips no hook.
func prepareOne(ctx context.Context, waiter *await.Client, object *unstructured.Unstructured, options Options,
	parse parser, find writer.Finder,
) (core.Input, error) {
	inputs, err := prepare(ctx, waiter, []*unstructured.Unstructured{object}, options, parse, find)
	if err != nil {
		return core.Input{}, err
	}
	return inputs[0], nil
}

// withSettings validates an input's settings, and parses those that affect a request.
func withSettings(waiter *await.Client, in core.Input, options []await.Option) (_ core.Input, err error) {
	if err := waiter.Validate(in.Manifest, options...); err != nil {
		return in, err
	}
	in.Settings, err = settings.Parse(settings.Layers{Annotations: in.Manifest.GetAnnotations()})
	if err != nil {
		return in, core.Invalid(in.Ref, "%v", err)
	}
	return in, nil
}

// withSettingsOf gives an input the annotations and settings of an object from the cluster. It returns the bad ones, which it ignores.
func withSettingsOf(in core.Input, live *unstructured.Unstructured) (_ core.Input, ignored []*settings.Error) {
	in.Manifest = core.ShallowCopy(in.Manifest)
	in.Manifest.SetAnnotations(core.Content(live).GetAnnotations())
	in.Settings, ignored, _ = settings.ParseLive(settings.Layers{Annotations: in.Manifest.GetAnnotations()}) // only an option can be an error
	return in, ignored
}

// redacting adds the values of the Secrets among the objects to what a call hides. The returned
// context redacts this package's own messages, and the returned options those of the waits.
func redacting(ctx context.Context, waiter *await.Client, options Options, objects ...*unstructured.Unstructured) (context.Context, Options) {
	// The names of the objects are never hidden, and nor should that of the namespace be.
	namespace := await.Ref{Kind: core.Namespace.Kind, Name: cmp.Or(options.Namespace, "default")}.Object()
	options.Await = append(slices.Clip(options.Await), await.RedactSecrets(append(slices.Clip(objects), namespace)...))
	return secret.NewContext(ctx, secret.OfCall(waiter, options.Await)), options
}

// liveObjects returns the objects as read from the cluster, for [redacting]. A live Secret
// may hold values that its manifest does not: earlier ones, or other people's keys.
func liveObjects(inputs []core.Input) (objects []*unstructured.Unstructured) {
	for _, in := range inputs {
		objects = append(objects, cmp.Or(in.Live, in.Ref.Object())) // or at least its name
	}
	return objects
}

func redactAll(ctx context.Context, messages []string) (shown []string) {
	for _, message := range messages {
		shown = append(shown, secret.Line(ctx, message))
	}
	return shown
}
