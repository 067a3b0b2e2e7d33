package writer

import (
	"context"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/internal/fields"
	"github.com/kubeawait/kubeawait/internal/status"
)

// Create creates an object, unless it exists. Unlike an apply, it takes no right to patch.
func (w Writer) Create(ctx context.Context, in core.Input, dryRun bool) error {
	return w.request(ctx, in, transientForWrite, func(ctx context.Context) error { return w.createOnce(ctx, in, in.Manifest, dryRun) })
}

// CheckCreation asks whether the manifest could be created if the live object were gone.
// The server validates and admits a creation before it finds that the name is taken.
func (w Writer) CheckCreation(ctx context.Context, in core.Input) error {
	again := func(err error, elapsed time.Duration) bool {
		return transientForWrite(err, elapsed) && !apierrors.IsForbidden(err)
	}
	call := w.newWrite(in, Options{DryRun: true})
	check := func() error {
		return w.request(ctx, in, again, func(ctx context.Context) error {
			err := w.createOnce(ctx, in, withoutAllocated(call.in.Manifest, in.Live), true)
			if err != nil && fitsOnceGone(in, err) {
				return nil
			}
			return err
		})
	}
	err := check()
	if ObstacleOf(err) != Schema {
		return err
	}
	refused := call.in.Manifest
	_, _ = call.send(ctx, true, true) // only the refusals of an apply say what to mend
	if call.in.Manifest == refused {
		return err
	}
	return check()
}

func (w Writer) createOnce(ctx context.Context, in core.Input, manifest *unstructured.Unstructured, dryRun bool) error {
	options := metav1.CreateOptions{FieldManager: core.DefaultManager, FieldValidation: metav1.FieldValidationStrict}
	if dryRun {
		options.DryRun = dryRunAll
	}
	_, err := w.resource(in).Create(ctx, manifest, options)
	if apierrors.IsAlreadyExists(err) {
		return nil
	}
	return err
}

// withoutAllocated returns a Service's manifest without the node ports and addresses that the live one has.
// The server would refuse those first, and so hide all else that is wrong.
func withoutAllocated(manifest, live *unstructured.Unstructured) *unstructured.Unstructured {
	if manifest.GetAPIVersion() != "v1" || manifest.GetKind() != "Service" {
		return manifest
	}
	rest := fields.Copy(manifest.Object).(map[string]any)
	spec, had := status.Map(rest, "spec"), status.Map(live.Object, "spec")
	held, _ := had["clusterIPs"].([]any)
	held = slices.Concat(held, nodePorts(had), []any{had["healthCheckNodePort"]})
	isHeld := func(value any) bool {
		return value != "None" && slices.ContainsFunc(held, func(other any) bool { return fields.Equal(value, other) })
	}
	dropIfHeld := func(parent map[string]any, name string) {
		if isHeld(parent[name]) {
			delete(parent, name)
		}
	}
	if addresses, _ := spec["clusterIPs"].([]any); slices.ContainsFunc(addresses, isHeld) {
		delete(spec, "clusterIPs")
	}
	dropIfHeld(spec, "clusterIP")
	dropIfHeld(spec, "healthCheckNodePort")
	ports, _ := spec["ports"].([]any)
	for _, port := range ports {
		members, _ := port.(map[string]any)
		dropIfHeld(members, "nodePort")
	}
	return &unstructured.Unstructured{Object: rest}
}

func nodePorts(spec map[string]any) (numbers []any) {
	ports, _ := spec["ports"].([]any)
	for _, port := range ports {
		if number := status.Field(port, "nodePort"); number != nil {
			numbers = append(numbers, number)
		}
	}
	return numbers
}
