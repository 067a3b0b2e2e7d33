package writer

import (
	"context"
	"regexp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/internal/fields"
)

// An apply that removes the last member of a map or a list leaves a null in its place, even if the manifest
// has an empty one there. A built-in kind then lacks the field, and a custom resource's schema may refuse it.
var refusedNull = regexp.MustCompile(`must be of type (object|array): "null"`)

// refusesEmptied reports whether an error of a mended manifest, which may be nil, is for such a null.
func refusesEmptied(err error) bool {
	return core.FailedValidation.Has(err) && refusedNull.MatchString(err.Error())
}

// empty removes those last members by a patch, so that the apply need not.
func (w *write) empty(ctx context.Context) error {
	return w.request(ctx, w.in, transientForWrite, func(ctx context.Context) error {
		live, err := w.resource(w.in).Get(ctx, w.in.Ref.Name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		change := fields.MergePatch(live.Object, w.plan(live).Emptied(live, w.in.Manifest).Object)
		change["metadata"] = map[string]any{"resourceVersion": live.GetResourceVersion()}
		_, err = w.sendChange(ctx, change, nil)
		return err
	})
}

// lostEmpty reports whether a write has left nothing where the manifest has an empty map or list, and the object had members.
// The same apply once more puts it there.
func lostEmpty(manifest, before, after any) bool {
	switch manifest := manifest.(type) {
	case map[string]any:
		had, _ := before.(map[string]any)
		has, _ := after.(map[string]any)
		for name, member := range manifest {
			if lostEmpty(member, had[name], has[name]) {
				return true
			}
		}
		return len(manifest) == 0 && len(had) > 0 && after == nil
	case []any:
		had, _ := before.([]any)
		has, _ := after.([]any)
		for i := range min(len(manifest), len(had), len(has)) {
			if lostEmpty(manifest[i], had[i], has[i]) {
				return true
			}
		}
		return len(manifest) == 0 && len(had) > 0 && after == nil
	}
	return false
}
