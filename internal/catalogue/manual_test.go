package catalogue

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/internal/manualtest"
)

func TestTheManualListsTheCatalogue(t *testing.T) {
	want := "| Project | Groups | Awaited | Can fail early | Passes without a status |\n|---|---|---|---|---|\n"
	for rest := BuiltIn(); len(rest) > 0; {
		end := slices.IndexFunc(rest, func(e *Entry) bool { return e.Origin != rest[0].Origin })
		if end < 0 {
			end = len(rest)
		}
		want, rest = want+tableRow(rest[:end]), rest[end:]
	}
	manualtest.Generated(t, "../../docs/operators.md", "operators", want)
}

func tableRow(project Catalogue) string {
	var groups, awaited, failing, silent []string
	for _, e := range project {
		groups = append(groups, e.Groups...)
		if e.NeverReports || e.MayNotReport {
			silent = append(silent, e.Kinds...)
		} else {
			awaited = append(awaited, e.Kinds...)
		}
		if len(e.FailWhen)+len(e.StuckWhen) > 0 {
			failing = append(failing, e.Kinds...)
		}
	}
	cell := func(names []string) string {
		return strings.ReplaceAll(strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", "), "*", `\*`)
	}
	return fmt.Sprintf("| [%[1]s](../internal/catalogue/operators/%[1]s.yaml) | %s | %s | %s | %s |\n",
		project[0].Origin, cell(groups), cell(awaited), cell(failing), cell(silent))
}

func TestTheManualListsEveryKey(t *testing.T) {
	page, err := os.ReadFile("../../docs/rules.md")
	require.NoError(t, err)
	for _, rule := range []string{"- {odd: 1}", "- {also: {odd: 1}}"} {
		_, err = Parse("rules", []byte(rule))
		_, keys, found := strings.Cut(err.Error(), "the keys are ")
		require.True(t, found)
		for key := range strings.SplitSeq(keys, ", ") {
			require.Contains(t, string(page), "`"+key+"`")
		}
	}
}
