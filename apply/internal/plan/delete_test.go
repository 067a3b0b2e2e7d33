package plan

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/apply/internal/core"
)

func TestDelete(t *testing.T) {
	for name, c := range map[string]struct {
		manifests []string
		chosen    []int
		want      []string
	}{
		"in reverse":            {[]string{namespace, widget, deployment}, []int{0, 1, 2}, []string{"[1]", "[2] after step [0]", "[0] after step [1]"}},
		"with its CRD":          {[]string{crd, widget, deployment}, []int{0, 1, 2}, []string{"[1]", "[2] after the waits of [1]", "[0] after step [1]"}},
		"whose CRD goes later":  {[]string{crd, widget, deployment}, []int{1, 2}, []string{"[1]", "[2] after the waits of [1]"}},
		"with its APIService":   {[]string{apiService, widget}, []int{0, 1}, []string{"[1]", "[0] after the waits of [1]"}},
		"with a local API only": {[]string{localAPI, widget}, []int{0, 1}, []string{"[1]", "[0] after step [0]"}},
	} {
		inputs, _ := parse(t, c.manifests...)
		assert.Equal(t, c.want, describe(Delete(inputs, c.chosen, core.Active(inputs))), name)
	}
}

func TestStepsOfADeletionDoNotGrowWithTheObjects(t *testing.T) {
	few, _ := parse(t, crd, widget, deployment, configMap)
	many := slices.Repeat(few, 1000)
	all := core.Active(many)
	steps, edges := Delete(many, all, all), 0
	require.Len(t, steps, len(few))
	for _, step := range steps {
		edges += len(step.After) + len(step.AfterWaits)
	}
	assert.LessOrEqual(t, edges, len(many))
}
