package packed

import (
	"bytes"
	"compress/gzip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLimits(t *testing.T) {
	limits := Limits{Bytes: 2 * maxDepth, Items: 3, NestedItems: 2}
	for text, want := range map[string]error{
		`{"a": [1, {"b": [1, 2], "c": 3}], "d": [null]}`: nil,
		`{"a": "[,,,\",,,", "b": 1, "c": 2, "d": 3}`:     nil,
		`],,}`:                                  nil,
		`{"a": [1, 2], "b": [3, 4]}`:            ErrTooManyItems,
		`{"a": "\\", "b": [1, 2, 3, 4]}`:        ErrTooManyItems,
		`{"a": [{"b": [1, 2]}, {"b": [3]}]}`:    ErrTooManyItems,
		strings.Repeat("{", maxDepth+1):         ErrTooLarge,
		`"` + strings.Repeat("a", limits.Bytes): ErrTooLarge,
	} {
		var compressed bytes.Buffer
		compressor := gzip.NewWriter(&compressed)
		_, err := compressor.Write([]byte(text))
		require.NoError(t, err)
		require.NoError(t, compressor.Close())

		unpacked, err := Unpack(compressed.Bytes(), limits)
		require.ErrorIs(t, err, want, "%.50s", text)
		if want == nil {
			assert.Equal(t, text, string(unpacked))
		}
	}
}
