package manifest

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func FuzzJSONIsReadAsByTheStandardLibrary(f *testing.F) {
	f.Add(`{"a": [1, -2.5e+3, true, false, null, {}, [], ""],` + "\n\t" + `"b\\": "\"}\ud83d\ude00\n", "c":{"d":"é,:]"}}`)
	f.Fuzz(func(t *testing.T, text string) {
		if !json.Valid([]byte(text)) || !utf8.ValidString(text) || strings.Contains(text, "\r") {
			return // normalize and endOfJSON deal with it
		}
		tokens := jsonTokens{document{text, 1}}
		require.True(t, tokens.more())
		value, err := valueOf(tokens.node())
		require.False(t, tokens.more())
		require.Equal(t, document{"", 1 + strings.Count(text, "\n")}, tokens.rest)
		if err == nil { // a repeated key or a huge number is refused
			encoded, err := json.Marshal(value)
			require.NoError(t, err)
			require.JSONEq(t, text, string(encoded))
		}
	})
}
