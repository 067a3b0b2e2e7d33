package object

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func TestSharingChangesNoValue(t *testing.T) {
	parse := func(text string) *unstructured.Unstructured {
		u := &unstructured.Unstructured{}
		require.NoError(t, u.UnmarshalJSON([]byte(`{"kind":"Widget","same":{"a":[{"b":1}]},`+text+`}`)))
		return u
	}
	texts := []string{`"x":{}`, `"x":null`, `"x":{"a":null}`, `"x":{"b":null}`, `"x":[]`, `"x":[1]`, `"x":[1,2]`, `"x":[1.5]`, `"x":"1"`, `"y":{}`}
	for _, first := range texts {
		for _, second := range texts {
			var sharer Sharer
			a, b := parse(first), parse(second)
			sharer.Share(a)
			sharer.Share(b)
			require.Equal(t, reflect.ValueOf(a.Object["same"]).Pointer(), reflect.ValueOf(b.Object["same"]).Pointer())
			require.Equal(t, parse(first), a)
			require.Equal(t, parse(second), b)
		}
	}
}
