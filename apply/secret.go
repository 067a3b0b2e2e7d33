package apply

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/secret"
)

// redacting has a call hide the values of the Secrets among the objects, beside what its
// options name. The context carries that to its requests, and the options to its waits.
func (c *Client) redacting(ctx context.Context, options []await.Option, namespace string, objects ...*unstructured.Unstructured) (context.Context, []await.Option) {
	home := await.Ref{Kind: namespaceKind.Kind, Name: orDefault(namespace)}.Object() // its name is no secret either
	options = append(slices.Clip(options), await.RedactSecrets(append(slices.Clip(objects), home)...))
	return secret.NewContext(ctx, c.waiter.Redactor(options...)), options
}

// redactingStored is redacting for what the cluster holds in the targets' Secrets: their earlier
// values, other people's keys, or all there is where the input only names them.
func (c *Client) redactingStored(ctx context.Context, options Options, targets []*target) (context.Context, []await.Option) {
	objects := make([]*unstructured.Unstructured, len(targets))
	for i, t := range targets {
		objects[i] = t.live
		if t.live == nil {
			objects[i] = t.ref.Object() // for its name
		}
	}
	return c.redacting(ctx, options.Await, options.Namespace, objects...)
}

// redact returns a server's message about the target as it may be shown.
func (t *target) redact(ctx context.Context, message string) string {
	if secret.Is(t.ref) {
		message = secret.Of(t.manifest).And(secret.Of(t.live)).Hide(message)
	}
	return secret.Line(ctx, message)
}
