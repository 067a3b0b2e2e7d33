package server

import (
	"maps"
	"slices"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWhatCountsAsAChange(t *testing.T) {
	secret := func(value string) string {
		return `{"` + resource.SigKey + `": "` + resource.SecretSig + `", "value": ` + value + `}`
	}
	holding := func(data string) string {
		return `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}, "data": {` + data + `}}`
	}
	one, two, hidden := holding(`"a": "1"`), holding(`"a": "2"`), holding(`"a": `+secret(`"1"`))
	for name, c := range map[string]struct {
		olds, news string
		ignored    []string
		changes    bool
		paths      []string
	}{
		"a key with underscores":    {olds: holding(`"__a": "1"`), news: holding(`"__a": "2"`), changes: true, paths: []string{"manifest.data.__a"}},
		"one added":                 {olds: holding(""), news: holding(`"__a": "1"`), changes: true, paths: []string{"manifest.data.__a"}},
		"one dropped":               {olds: holding(`"__a": "1"`), news: holding(""), changes: true, paths: []string{"manifest.data.__a"}},
		"Pulumi's own key":          {olds: one, news: one + `, "__defaults": []`},
		"a secret output":           {olds: secret(one), news: one},
		"one around a secret":       {olds: secret(hidden) + `, "object": ` + secret("{}"), news: hidden},
		"one that changes":          {olds: secret(one), news: two, changes: true, paths: []string{"manifest"}},
		"one beside a clear object": {olds: secret(one) + `, "object": {}`, news: hidden, changes: true},
		"a value made secret":       {olds: one, news: hidden, changes: true, paths: []string{"manifest.data.a"}},
		// After a failed update Pulumi takes an ignored value from the inputs before it.
		"an ignored value": {olds: two, news: one, ignored: []string{"manifest.data.*"}},
	} {
		t.Run(name, func(t *testing.T) {
			diff, err := configured(t).Diff(t.Context(), &rpc.DiffRequest{Urn: objectURN, Id: settingsID, IgnoreChanges: c.ignored,
				Olds: properties(t, `{"manifest": `+c.olds+`}`), News: properties(t, `{"manifest": `+c.news+`}`)})
			require.NoError(t, err)
			assert.Equal(t, c.changes, diff.GetChanges() == rpc.DiffResponse_DIFF_SOME)
			assert.Equal(t, c.paths, slices.Sorted(maps.Keys(diff.GetDetailedDiff())))
		})
	}
}

func TestTriggersWithUnderscoresWaitAgain(t *testing.T) {
	const target = `{"apiVersion": "v1", "kind": "ConfigMap", "name": "settings", "triggers": `
	diff, err := configured(t).Diff(t.Context(), &rpc.DiffRequest{Urn: waitURN, Id: settingsID,
		Olds: properties(t, target+`{"__main__.py": "1"}}`), News: properties(t, target+`{"__main__.py": "2"}}`)})
	require.NoError(t, err)
	assert.Equal(t, rpc.DiffResponse_DIFF_SOME, diff.GetChanges())
}
