package secret

import "context"

type contextKey struct{}

// NewContext returns a context that carries a call's [Redactor.Line] to its requests, whose
// errors and warnings may quote a secret.
func NewContext(ctx context.Context, line func(string) string) context.Context {
	return context.WithValue(ctx, contextKey{}, line)
}

// Line is [Redactor.Line] for the call that the context belongs to.
func Line(ctx context.Context, s string) string {
	if line, ok := ctx.Value(contextKey{}).(func(string) string); ok {
		return line(s)
	}
	return Redactor{}.Line(s)
}
