package secret

import "context"

type contextKey struct{}

// NewContext returns a context that carries a call's Redactor to its requests, whose
// errors and warnings may quote a secret.
func NewContext(ctx context.Context, r Redactor) context.Context {
	return context.WithValue(ctx, contextKey{}, r)
}

// FromContext returns the Redactor of the call that the context belongs to.
func FromContext(ctx context.Context) Redactor {
	r, _ := ctx.Value(contextKey{}).(Redactor)
	return r
}

// Line is [Redactor.Line] for the call that the context belongs to.
func Line(ctx context.Context, s string) string { return FromContext(ctx).Line(s) }

// Source gives a type that embeds it the Redactor of a call with options of type O. Only
// [OfCall] can ask for that, so it is no part of the type's public API.
type Source[O any] func(options []O) Redactor

func (s Source[O]) redactorOf(options []O) Redactor { return s(options) } //nolint:unused // OfCall calls it

// OfCall returns the Redactor that a value which embeds a [Source] uses for a call.
func OfCall[O any](source interface{ redactorOf([]O) Redactor }, options []O) Redactor {
	return source.redactorOf(options)
}
