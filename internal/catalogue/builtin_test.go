package catalogue

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

func TestEveryEntryIsFoundByItsKinds(t *testing.T) {
	for _, e := range BuiltIn() {
		for _, group := range e.Groups {
			for _, kind := range e.Kinds {
				example := schema.GroupKind{Group: strings.ReplaceAll(group, "*", "a.b"), Kind: strings.ReplaceAll(kind, "*", "Any")}
				found := BuiltInFor(example)
				require.True(t, slices.Contains(found, e), "%s.yaml:%d: a group's pattern must be *. and a suffix", e.Origin, e.Line)
				assert.Equal(t, e.Origin, found[0].Origin, "two projects name %s", example)
			}
		}
	}
}

func BenchmarkBuiltInFor(b *testing.B) {
	for b.Loop() {
		BuiltInFor(schema.GroupKind{Group: "s3.aws.upbound.io", Kind: "Bucket"})
	}
}
