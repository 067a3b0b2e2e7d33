package shared

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Write is a finished write of one object, whose response is not at hand. One wait at a time may use it.
type Write struct {
	// FirstSeen stands for the response. It is nil until a wait has read the object.
	FirstSeen *unstructured.Unstructured
}

type writeKey struct{}

// AfterWrite returns a context for the calls of await.Client.For on one object whose writer has finished.
// They fail as superseded if someone changes what the object runs, where they would otherwise follow the change.
func AfterWrite(ctx context.Context) context.Context {
	return context.WithValue(ctx, writeKey{}, &Write{})
}

// WriteOf returns the Write of a context from [AfterWrite], or nil.
func WriteOf(ctx context.Context) *Write {
	write, _ := ctx.Value(writeKey{}).(*Write)
	return write
}
