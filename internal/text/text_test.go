package text_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/internal/text"
)

var lines = map[string]string{
	"plain: Zürich":                         "plain: Zürich",
	"\x1b[1;31mred\x1b[0m\x1b]0;title\x07!": "red!",
	"a\tb\r\nc\u2028d\x00\u202e":            "a b  c d",
	"  ::error::x":                          "  : :error::x",
	"x ##[group]y ##vso[task]":              "x ## [group]y ##vso [task]",
}

func TestLine(t *testing.T) {
	for given, want := range lines {
		require.Equal(t, want, text.Line(given))
	}
}

func TestJSONKeepsItsValues(t *testing.T) {
	const value = "\x1b\x7f\u009b\u202e\u2066 ::error::x ##[group] ##vso[task] Zürich"
	encoded, err := json.Marshal([]string{value})
	require.NoError(t, err)
	escaped := text.JSON(string(encoded))
	require.Equal(t, `["\u001b\u007f\u009b\u202e\u2066 :\u003aerror:\u003ax ##\u005bgroup] ##vso\u005btask] Zürich"]`, escaped)
	require.JSONEq(t, string(encoded), escaped)
}

func FuzzLine(f *testing.F) {
	for given := range lines {
		f.Add(given)
	}
	f.Fuzz(func(t *testing.T, given string) {
		got := text.Line(given)
		require.True(t, utf8.ValidString(got))
		require.False(t, strings.ContainsFunc(got, unicode.IsControl))
		require.False(t, strings.HasPrefix(strings.TrimSpace(got), "::"))
	})
}

func TestList(t *testing.T) {
	require.Empty(t, text.List(nil, 2))
	require.Equal(t, "a, b", text.List([]string{"a", "b"}, 2))
	require.Equal(t, "a, b and 2 more", text.List([]string{"a", "b", "c", "d"}, 2))
}
