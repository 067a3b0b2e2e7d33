// Package manualtest keeps the generated parts of the manual in step with the code.
package manualtest

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite the generated parts of the manual")

// Generated checks that the page has this text between <!-- generated: NAME --> and the next <!-- end -->.
// With -update, it writes the text there.
func Generated(t *testing.T, page, name, text string) {
	t.Helper()
	begin, end := "<!-- generated: "+name+" -->\n", "<!-- end -->\n"
	content, err := os.ReadFile(page)
	require.NoError(t, err)
	before, rest, _ := strings.Cut(string(content), begin)
	old, after, found := strings.Cut(rest, end)
	require.True(t, found, "%s lacks the marks %q and %q", page, begin, end)
	text = "\n" + text + "\n" // Markdown needs the blank lines
	if *update {
		require.NoError(t, os.WriteFile(page, []byte(before+begin+text+end+after), 0o644))
		return
	}
	require.Equal(t, text, old, "%s is out of date: run make docs", page)
}
