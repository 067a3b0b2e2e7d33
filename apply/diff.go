package apply

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/fields"
)

// Diff is a dry run of [Client.Apply] that also sets the Diff of each object that would change.
func (c *Client) Diff(ctx context.Context, manifests []*unstructured.Unstructured, options Options) (Report, error) {
	options.DryRun = true
	return c.apply(ctx, manifests, options, describeChange)
}

// describeChange returns an Item's Diff, or "" if nothing changes. before is nil for a creation, and after
// for a prune. The context's redactor knows the Secrets of the input, and what the cluster holds in them.
func describeChange(_ context.Context, _ core.Input, before, after *unstructured.Unstructured) string {
	content := func(object *unstructured.Unstructured) map[string]any {
		if object == nil {
			return nil
		}
		return core.WithoutServerFields(object).Object
	}
	return strings.Join(fields.Diff(content(before), content(after)), "\n")
}
