package writer

import (
	"context"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/writer/mend"
	"github.com/kubeawait/kubeawait/internal/fields"
	"github.com/kubeawait/kubeawait/internal/status"
)

// Comparison is what an object is, and what a forced write would make of it.
type Comparison struct {
	// Live is nil if the object does not exist.
	Live *unstructured.Unstructured
	// Actual and Wanted hold only what a write can change.
	Actual, Wanted map[string]any
	Warnings       []string
}

// Compare reads the object afresh, and makes a dry run of the write.
func (w Writer) Compare(ctx context.Context, in core.Input, options Options) (c Comparison, err error) {
	const tries = 5
	options.Force, options.DryRun, options.comparing = true, true, true
	for try := 1; ; try++ {
		in, err = w.reader.Read(ctx, in, false)
		if err != nil || in.Live == nil {
			return Comparison{}, err
		}
		if in.Live.GetAPIVersion() != in.Ref.APIVersion {
			message := "the cluster serves it as " + in.Live.GetAPIVersion() + ", and not as " + in.Ref.APIVersion
			return Comparison{Live: in.Live}, &core.Error{Ref: in.Ref, Reason: core.ErrUnknownKind, Message: message}
		}
		dry, err := w.Apply(ctx, in, options)
		c = Comparison{Live: in.Live, Actual: writable(in, in.Live), Warnings: dry.Warnings}
		if core.FailedValidation.Has(err) {
			// The server refuses even a dry run that changes an immutable field, which is drift all the same.
			mended, _ := mend.Manifest(in.Manifest)
			c.Wanted = fields.Overlay(mended.Object, c.Actual).(map[string]any)
			if !fields.Equal(c.Wanted, c.Actual) {
				return c, nil
			}
		}
		if err != nil {
			return c, err
		}
		c.Wanted = writable(in, dry.Object)
		replicas, hasReplicas := status.Map(c.Actual, "spec")["replicas"]
		if spec, ok := c.Wanted["spec"].(map[string]any); ok && hasReplicas && autoscaled(in.Live) {
			spec["replicas"] = replicas
		}
		// A dry run answers with the version that it began from. If that is not the
		// one that we read, a difference may be someone's write between the two.
		if dry.Object.GetResourceVersion() == in.Live.GetResourceVersion() || try == tries || fields.Equal(c.Wanted, c.Actual) {
			return c, nil
		}
	}
}

// autoscaled reports whether a controller, and not a person with kubectl, has set the replicas.
func autoscaled(live *unstructured.Unstructured) bool {
	return slices.ContainsFunc(live.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Subresource == "scale" && !isKubectl(entry.Manager)
	})
}

func isKubectl(manager string) bool { return strings.HasPrefix(manager, "kubectl") }
