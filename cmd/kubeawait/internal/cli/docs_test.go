package cli

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheManualListsEveryFlag(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/command.md")
	require.NoError(t, err)
	shorthands := strings.NewReplacer("all but list", "apply, delete, diff, status, wait", "all", "apply, delete, diff, list, status, wait")
	documented := map[string]string{}
	for _, row := range regexp.MustCompile("(?m)^\\| `((?:-\\w, )?--[\\w-]+)[^`]*` \\| ([a-z, ]+) \\|").FindAllStringSubmatch(string(manual), -1) {
		documented[row[1]] = shorthands.Replace(row[2])
	}

	root, actual := newRoot(Host{}), map[string]string{}
	for _, cmd := range root.Commands() {
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			name := "--" + flag.Name
			if flag.Shorthand != "" {
				name = "-" + flag.Shorthand + ", " + name
			}
			actual[name] = strings.TrimPrefix(actual[name]+", "+cmd.Name(), ", ")
		})
	}
	assert.Equal(t, actual, documented)
	root.PersistentFlags().VisitAll(func(flag *pflag.Flag) { assert.Contains(t, string(manual), "`--"+flag.Name+"`") })
}
