package object

import (
	"context"
	"errors"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

// undeclaredField is in the one refusal that leaving out a part of a manifest cannot cause.
const undeclaredField = "field not declared in schema"

// Check makes a dry run of the write of an object. Its error fails the plan. planned has no Ref unless it
// is to be updated in place. unknown stands for the values that the host does not know yet.
func Check(ctx context.Context, op lifecycle.Operation, planned Resource, unknown string) error {
	ctx, cancel := context.WithTimeout(ctx, lifecycle.CheckLimit)
	defer cancel()
	manifest := prepare(op.Client.Host, planned.Manifest, planned.Ref, nil)
	// What an update writes may hold more than its manifest: the values that a Secret keeps, or what was imported.
	partial := planned.Imported || planned.Ref.Name != "" && secret.Is(manifest) || strings.Contains(asJSON(manifest.Object), unknown)
	manifest.Object, _ = withoutUnknowns(manifest.Object, unknown).(map[string]any)
	if manifest.GetName() == "" && manifest.GetGenerateName() == "" {
		manifest.SetName("not-known-yet")
	}
	if manifest.GetAPIVersion() == "" || manifest.GetKind() == "" || !op.Serves(ctx, manifest.GroupVersionKind()) {
		return nil
	}
	options := apply.Options{Namespace: op.Client.Namespace, FieldManager: planned.FieldManager, Force: true, DryRun: true, Await: objectOptions(op, planned)}
	_, err := op.Client.Cluster.Apply(ctx, []*unstructured.Unstructured{manifest}, options)
	op.Client.NoteDryRun(err)
	switch {
	case err == nil, partial && !strings.Contains(err.Error(), undeclaredField):
	case errors.Is(err, apply.ErrSchema) && op.Client.KindStays(ctx, manifest.GroupVersionKind(), planned.Manager()):
		return err
	case errors.Is(err, apply.ErrSchema), errors.Is(err, apply.ErrDenied):
		op.WarnOfRefusal(err)
	}
	return nil
}

func withoutUnknowns(value any, unknown string) any {
	switch value := value.(type) {
	case map[string]any:
		members := map[string]any{}
		for name, member := range value {
			if member != unknown {
				members[name] = withoutUnknowns(member, unknown)
			}
		}
		return members
	case []any:
		items := []any{}
		for _, item := range value {
			if item != unknown {
				items = append(items, withoutUnknowns(item, unknown))
			}
		}
		return items
	}
	return value
}
