package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/kubeawait/kubeawait/internal/manualtest"
)

const manualPage = "../../../../docs/command.md"

// flagRow is a flag with one meaning. Some have another in other verbs.
type flagRow struct{ name, synopsis, meaning string }

func rowOf(flag *pflag.Flag) flagRow {
	value, usage := pflag.UnquoteUsage(flag)
	synopsis := strings.TrimSpace("--" + flag.Name + " " + strings.ToUpper(value))
	if flag.Shorthand != "" {
		synopsis = "-" + flag.Shorthand + ", " + synopsis
	}
	return flagRow{flag.Name, synopsis, strings.ToUpper(usage[:1]) + usage[1:] + "."}
}

func TestTheManualListsTheFlags(t *testing.T) {
	root, verbs := newRoot(Host{}), map[flagRow][]string{}
	for _, cmd := range root.Commands() {
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) { verbs[rowOf(flag)] = append(verbs[rowOf(flag)], cmd.Name()) })
	}
	table := "| Flag | Verbs | Meaning |\n|---|---|---|\n"
	for _, row := range slices.SortedFunc(maps.Keys(verbs), func(a, b flagRow) int {
		return strings.Compare(a.name+" "+verbs[a][0], b.name+" "+verbs[b][0])
	}) {
		table += fmt.Sprintf("| `%s` | %s | %s |\n", row.synopsis, strings.Join(verbs[row], ", "), row.meaning)
	}
	manualtest.Generated(t, manualPage, "flags", table)

	var connection []string
	root.PersistentFlags().VisitAll(func(flag *pflag.Flag) { connection = append(connection, "`--"+flag.Name+"`") })
	manualtest.Generated(t, manualPage, "connection flags", strings.Join(connection, ", ")+"\n")
}
