package apply

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/annotations"
)

func TestDiffOfAManifestThatTheServerCouldNotCheck(t *testing.T) {
	manifest := await.Ref{APIVersion: "example.com/v1", Kind: "Widget", Name: "a"}.Object()
	manifest.Object["spec"] = map[string]any{"size": "big"}
	in, err := core.ParseManifest(manifest, "")
	require.NoError(t, err)
	hash, err := in.Hash()
	require.NoError(t, err)

	for name, c := range map[string]struct {
		hash, size string
		changes    bool
	}{
		"only defaults differ":          {hash, "big", false},
		"a field may have been dropped": {"earlier", "big", true},
		"someone has changed a field":   {hash, "small", true},
	} {
		live := in.Manifest.DeepCopy()
		live.SetUID("uid")
		live.Object["spec"] = map[string]any{"size": c.size, "colour": "grey"}
		annotations.Set(live, annotations.Hash, c.hash)
		log := changeLog{changes: map[string]objectChange{}}
		items := []Item{{Ref: in.Ref, Diff: log.record(t.Context(), in, live, in.Manifest)}}
		log.describe(items, nil)
		if c.changes {
			assert.Contains(t, items[0].Diff, "+++ Widget default/a (the manifest, without the server's defaults)\n", name)
		} else {
			assert.Empty(t, items[0].Diff, name)
		}
	}
}

func TestDiffHidesVariablesThatAreNamedLikeCredentials(t *testing.T) {
	for _, format := range []string{
		`apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{env: [{name: DB_PASSWORD, value: %s-horse}, {name: LEVEL, value: %[1]s}]}]}`,
		`apiVersion: a.io/v1, kind: Widget, metadata: {name: a}, spec: {extraEnv: [{name: OPTIONS, value: "level=%s password=%[1]s-horse"}]}`,
		`apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {API_TOKEN: %s-horse, LEVEL: %[1]s}`,
	} {
		before, after := object(t, fmt.Sprintf(format, "quiet")), object(t, fmt.Sprintf(format, "loud"))
		in, err := core.ParseManifest(after, "")
		require.NoError(t, err)
		log := changeLog{changes: map[string]objectChange{}}
		items := []Item{{Ref: in.Ref, Diff: log.record(t.Context(), in, before, after)}}
		log.describe(items, nil)
		assert.Regexp(t, `(?s)quiet.*loud`, items[0].Diff)
		assert.NotContains(t, items[0].Diff, "horse")
	}
}
