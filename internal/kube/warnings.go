package kube

import (
	"context"

	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/internal/secret"
)

// redactedWarnings redacts the API server's warnings for a host's handlers, either of which may be nil. A warning of
// an admission rule may quote any value of the object.
type redactedWarnings struct {
	plain       rest.WarningHandler
	withContext rest.WarningHandlerWithContext
}

func (w redactedWarnings) HandleWarningHeaderWithContext(ctx context.Context, code int, agent, message string) {
	switch {
	case w.withContext != nil:
		w.withContext.HandleWarningHeaderWithContext(ctx, code, agent, secret.Line(ctx, message))
	case w.plain != nil:
		w.plain.HandleWarningHeader(code, agent, secret.Line(ctx, message))
	}
}
