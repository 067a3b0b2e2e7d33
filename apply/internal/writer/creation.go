package writer

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/fields"
	"github.com/kubeawait/kubeawait/apply/internal/writer/mend"
	"github.com/kubeawait/kubeawait/internal/status"
)

// exceededQuota has the amounts of the resources that a creation would exceed, each as name=quantity,name=quantity.
var exceededQuota = regexp.MustCompile(`exceeded quota: .*, requested: (\S+), used: (\S+), limited: (\S+)`)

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
	manifest, _ := mend.Manifest(in.Manifest)
	return w.request(ctx, in, again, func(ctx context.Context) error {
		err := w.createOnce(ctx, in, withoutAllocated(manifest, in.Live), true)
		if !apierrors.IsForbidden(err) || !exceededQuota.MatchString(err.Error()) {
			return err
		}
		// The refusal of a second copy of the live object shows how much of the quota that one takes.
		ofOld := w.createOnce(ctx, in, withoutAllocated(core.WithoutServerFields(in.Live), in.Live), true)
		if fitsQuota(in, err, ofOld) {
			return nil
		}
		return err
	})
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
	ports := func(spec map[string]any) []any {
		list, _ := spec["ports"].([]any)
		return list
	}
	held, _ := had["clusterIPs"].([]any)
	held = append(slices.Clone(held), had["healthCheckNodePort"])
	for _, port := range ports(had) {
		held = append(held, status.Field(port, "nodePort"))
	}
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
	for _, port := range ports(spec) {
		members, _ := port.(map[string]any)
		dropIfHeld(members, "nodePort")
	}
	return &unstructured.Unstructured{Object: rest}
}

// fitsQuota reports whether the live object's going is known to make room for what a quota has refused.
func fitsQuota(in core.Input, refusal, ofOld error) bool {
	amounts := exceededQuota.FindStringSubmatch(refusal.Error())
	used, limits, freed := quantities(amounts[2]), quantities(amounts[3]), map[string]resource.Quantity{}
	if ofOld != nil && exceededQuota.MatchString(ofOld.Error()) {
		freed = quantities(exceededQuota.FindStringSubmatch(ofOld.Error())[1])
	}
	if phase := status.Field(in.Live.Object, "status", "phase"); in.Ref.Kind == "Pod" && (phase == "Succeeded" || phase == "Failed") {
		clear(freed) // it has given its share back already
	}
	freed["count/"+in.Resource.GroupResource().String()] = resource.MustParse("1")
	for name, total := range quantities(amounts[1]) {
		total.Add(used[name])
		total.Sub(freed[name])
		if total.Cmp(limits[name]) > 0 {
			return false
		}
	}
	return true
}

func quantities(text string) map[string]resource.Quantity {
	all := map[string]resource.Quantity{}
	for pair := range strings.SplitSeq(text, ",") {
		name, amount, _ := strings.Cut(pair, "=")
		all[name], _ = resource.ParseQuantity(amount) // the server has formatted it
	}
	return all
}
