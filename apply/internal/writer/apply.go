package writer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/fields"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/managed"
	"github.com/kubeawait/kubeawait/internal/owned"
)

// schemaLag is how long the API server may still use a CRD's earlier schema.
const schemaLag = 5 * time.Second

var dryRunAll = []string{metav1.DryRunAll}

// Writer applies and deletes objects. Each Input must have been read. Its copies share one bound on the requests in flight.
type Writer struct {
	connection
	reader Reader
	owned  *owned.Finder
}

// Options adjusts a server-side apply.
type Options struct {
	FieldManager string
	// FormerManagers, if set, returns the managers under which the caller may have applied the object before.
	FormerManagers func(live *unstructured.Unstructured) []string
	Force, DryRun  bool
	// TakeOwnership takes all fields from the tools that wrote the object before.
	TakeOwnership bool
	// Repair takes from those tools only the fields that the manifest gives another value.
	Repair bool
	// NoTakeover is for a caller that cannot offer TakeOwnership. Force then removes a dropped field that another tool holds too.
	NoTakeover bool
	// LeaveShared leaves such a field to that tool, where the write would be refused.
	LeaveShared bool
	Autoscalers *Autoscalers
	// OnlyChecks says that of a new object's answer only the metadata is needed.
	OnlyChecks bool

	// comparing makes a difference of such a field, and no refusal.
	comparing bool
}

// Applied is the outcome of a server-side apply.
type Applied struct {
	// Object is the response. Previous is Live, unless that was an earlier object of the same name.
	Object, Previous *unstructured.Unstructured
	// Paths are the fields that differ between the two.
	Paths []string
	// Warnings may be set with an error too.
	Warnings []string
}

// Apply mends the manifest and writes it. First it makes sure that the right manager owns the
// live object's fields, since that decides which of them the write removes.
func (w Writer) Apply(ctx context.Context, in core.Input, options Options) (applied Applied, err error) {
	if in.Generated && in.Live != nil {
		return applied, &core.Error{Ref: in.Ref, Reason: core.ErrRefused, Message: "the generated name is taken; try again"}
	}
	call := w.newWrite(in, options)
	err = call.keepReplicas(ctx)
	if err == nil {
		applied.Object, err = call.run(ctx)
	}
	if err == nil && !options.DryRun && in.Live != nil && lostEmpty(call.in.Manifest.Object, in.Live.Object, applied.Object.Object) {
		applied.Object, err = call.send(ctx, false, call.options.Force)
	}
	if core.FailedValidation.Has(err) && !options.TakeOwnership && !options.NoTakeover && !options.comparing {
		err = call.blameOtherTools(ctx, err)
	}
	for _, warning := range call.warnings {
		applied.Warnings = append(applied.Warnings, in.Redact(ctx, warning))
	}
	if err == nil && in.Live != nil && in.Live.GetUID() == applied.Object.GetUID() {
		applied.Previous, applied.Paths = in.Live, fields.Diff(writable(in, in.Live), writable(in, applied.Object))
	}
	return applied, err
}

// currentOwner returns the field manager that owns the caller's fields in the live object. That is the one to
// write under, unless the caller last used another: the options may name it, and a Pulumi resource's annotation shows it.
func currentOwner(in core.Input, options Options) string {
	var candidates []string
	if options.FormerManagers != nil {
		candidates = options.FormerManagers(in.Live)
	}
	// Whoever applies an edited copy of the object owns that annotation too, but never alone.
	const key = annotations.PulumiClaim
	owners := managed.Appliers(in.Live, "metadata", "annotations", key)
	if len(owners) == 1 && annotations.Get(in.Manifest, key) == annotations.Get(in.Live, key) {
		candidates = append(candidates, owners[0])
	}
	manager := in.Manager(options.FieldManager)
	for _, candidate := range candidates {
		if candidate != "" && candidate != manager && slices.Contains(managed.Appliers(in.Live), candidate) {
			return candidate
		}
	}
	return manager
}

// writable returns the part of an object from the cluster that a write of the input can change.
func writable(in core.Input, object *unstructured.Unstructured) map[string]any {
	part := core.Content(object).Object
	if _, given := in.Manifest.Object["status"]; !given {
		delete(part, "status")
	}
	return part
}

// Probe finds an object that the role may write but not read, by the dry run of an apply
// that sets no field. It returns nil if there is none.
func (w Writer) Probe(ctx context.Context, in core.Input) (*unstructured.Unstructured, error) {
	answer, err := w.patch(ctx, in, in.Ref.Object(), metav1.PatchOptions{FieldManager: core.DefaultManager + "-probe", DryRun: dryRunAll})
	switch {
	case errors.Is(err, core.ErrRefused): // as the creation of an empty object may well be
		return nil, nil
	case err != nil || answer.GetResourceVersion() == "":
		return nil, err
	}
	return answer, nil
}

// patch sends one server-side apply, of the manifest as it is.
func (w Writer) patch(ctx context.Context, in core.Input,
	manifest *unstructured.Unstructured, request metav1.PatchOptions,
) (*unstructured.Unstructured, error) {
	dryRun := len(request.DryRun) > 0
	return w.writeRequest(ctx, in, dryRun, dryRun, func(ctx context.Context) (*unstructured.Unstructured, error) {
		return w.applyOnce(ctx, in, manifest, request, false)
	})
}

func (w Writer) applyOnce(ctx context.Context, in core.Input,
	manifest *unstructured.Unstructured, request metav1.PatchOptions, metadataOnly bool,
) (*unstructured.Unstructured, error) {
	body, err := applyBody(manifest)
	if err != nil {
		return nil, core.Invalid(in.Ref, "it is not JSON: %v", err)
	}
	return w.cluster.Apply(ctx, kube.Apply{
		Resource: in.Resource, Namespace: in.Ref.Namespace, Name: in.Ref.Name, Body: body, Options: request, MetadataOnly: metadataOnly,
	})
}

// writeRequest retries a write or its dry run. In a preview nothing else has been written, so
// there is no point in waiting for another object to take effect.
func (w Writer) writeRequest(ctx context.Context, in core.Input, dryRun, preview bool,
	send func(context.Context) (*unstructured.Unstructured, error),
) (*unstructured.Unstructured, error) {
	again := func(err error, elapsed time.Duration) bool {
		switch {
		case errors.Is(err, await.ErrInvalid):
			return false
		case apierrors.IsNotFound(err) && !notFound.MatchString(err.Error()): // the CRD has just been created, or deleted
			w.cluster.Discovery.Forget(in.Ref.GroupVersionKind())
			return elapsed < gracePeriod || !kube.IsAbsent(err) && !w.kindRemoved(ctx, in.Resource, err)
		case in.Definer != nil && !preview && ViolatesSchema(err):
			return elapsed < schemaLag
		case in.Replaces && (exceededQuota.MatchString(err.Error()) || allocated.MatchString(err.Error())): // what it held is freed only after it has gone
			return elapsed < gracePeriod
		}
		return transientForWrite(err, elapsed) && (!preview || !apierrors.IsForbidden(err))
	}
	var object *unstructured.Unstructured
	uncertain := false
	err := w.request(ctx, in, again, func(ctx context.Context) (err error) {
		sent := ctx.Err() == nil
		object, err = send(ctx)
		uncertain = uncertain || sent && !dryRun && !errors.Is(err, await.ErrInvalid) && mayBeStored(err)
		return err
	})
	var e *core.Error
	if errors.As(err, &e) {
		e.Uncertain = uncertain
	}
	return object, err
}

func (w Writer) mergePatch(ctx context.Context, in core.Input, change *unstructured.Unstructured, manager string) error {
	body, err := change.MarshalJSON()
	if err == nil {
		_, err = w.resource(in).Patch(ctx, in.Ref.Name, types.MergePatchType, body, metav1.PatchOptions{FieldManager: manager})
	}
	return err
}

// applyBody returns JSON that means the same when it is read as YAML, as the API server
// reads the body of an apply. JSON may hold some characters unescaped that a YAML parser
// refuses, or takes for a line break.
func applyBody(manifest *unstructured.Unstructured) ([]byte, error) {
	encoded, err := json.Marshal(manifest.Object)
	body := make([]byte, 0, len(encoded))
	for _, character := range string(encoded) {
		if character >= 0x7f && character <= 0x9f || character == 0xfffe || character == 0xffff {
			body = fmt.Appendf(body, `\u%04x`, character)
		} else {
			body = utf8.AppendRune(body, character)
		}
	}
	return body, err
}
