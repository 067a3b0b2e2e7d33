package object

import (
	"sync/atomic"
	"weak"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Sharer saves memory among many waits. Most of an object is defaults, which the one before it has too.
// It is safe for concurrent use, and keeps no object alive. The zero value is ready for use.
type Sharer struct {
	last atomic.Pointer[weak.Pointer[unstructured.Unstructured]]
}

// Share is [Share] with the object of the last call.
func (s *Sharer) Share(own *unstructured.Unstructured) {
	if last := s.last.Load(); last != nil {
		Share(own, last.Value())
	}
	next := weak.Make(own)
	s.last.Store(&next)
}

// Share replaces parts of a copy that no one else has yet with the equal parts of another. Either may be nil.
// Neither may be modified afterwards.
func Share(own, other *unstructured.Unstructured) {
	if own != nil && other != nil {
		share(own.Object, other.Object)
	}
}

// share reports whether the values are equal. They are as [Copy] gives them.
func share(own, other any) (equal bool) {
	switch own := own.(type) {
	case map[string]any:
		others, isMap := other.(map[string]any)
		equal = isMap && len(own) == len(others)
		for name, value := range own {
			if theirs, found := others[name]; found && share(value, theirs) {
				own[name] = theirs
			} else {
				equal = false
			}
		}
		return equal
	case []any:
		others, isList := other.([]any)
		equal = isList && len(own) == len(others)
		for i := range min(len(own), len(others)) {
			if share(own[i], others[i]) {
				own[i] = others[i]
			} else {
				equal = false
			}
		}
		return equal
	}
	return own == other
}
