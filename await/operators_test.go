package await_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/catalogue"
)

// operatorFixture is one item of a file in testdata/operators.
type operatorFixture struct {
	Name string         `json:"name"`
	Want awaiters.State `json:"want"`
	// Says is a part of the message.
	Says string `json:"says"`
	// Other is the object that the entry's key also names.
	Object fields `json:"object"`
	Other  fields `json:"other"`
}

func TestOperatorsFixtures(t *testing.T) {
	files, err := filepath.Glob("testdata/operators/*.yaml")
	require.NoError(t, err)
	shown := map[*catalogue.Entry][]awaiters.State{}
	for _, file := range files {
		project := strings.TrimSuffix(filepath.Base(file), ".yaml")
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		var fixtures []operatorFixture
		require.NoError(t, yaml.UnmarshalStrict(content, &fixtures), file)
		for _, fixture := range fixtures {
			t.Run(project+"/"+fixture.Name, func(t *testing.T) {
				entry := checkFixture(t, project, fixture)
				shown[entry] = append(shown[entry], fixture.Want)
			})
		}
	}

	for _, e := range catalogue.BuiltIn() {
		demand := func(needed bool, what string, states ...awaiters.State) {
			met := slices.ContainsFunc(shown[e], func(state awaiters.State) bool { return slices.Contains(states, state) })
			assert.True(t, met || !needed, "%s.yaml:%d has no fixture that is %s", e.Origin, e.Line, what)
		}
		assert.NoError(t, e.Compile())
		assert.NotEmpty(t, e.Source, "%s.yaml:%d names no source", e.Origin, e.Line)
		demand(true, "ready", awaiters.Ready)
		demand(!e.NeverReports, "not ready", awaiters.Progressing, awaiters.Unobserved, awaiters.Failed)
		demand(len(e.FailWhen)+len(e.StuckWhen) > 0, "failed", awaiters.Failed)
		demand(len(e.PausedWhen) > 0, "paused", awaiters.Suspended)
	}
}

// checkFixture returns the entry that judged it, or nil if the fixture shows that its project's entries leave it alone.
func checkFixture(t *testing.T, project string, fixture operatorFixture) *catalogue.Entry {
	u := &unstructured.Unstructured{Object: fixture.Object}
	u.SetName("example")
	entry := catalogue.BuiltInFor(u.GroupVersionKind().GroupKind()).Find(u)
	var options []await.Option
	if fixture.Other != nil {
		require.NotNil(t, entry.Also)
		options = append(options, await.Related(entry.Also.Resource, &unstructured.Unstructured{Object: fixture.Other}))
	}
	result, err := await.Judge(u, options...)
	require.NoError(t, err)
	assert.Equal(t, fixture.Want, result.State, result.Message)
	assert.Contains(t, result.Message, fixture.Says)
	if entry != nil && fixture.Want != awaiters.Suspended {
		assert.Equal(t, project+"/"+u.GetKind(), result.Rule)
	}
	for _, warning := range result.Warnings {
		assert.NotContains(t, warning, "cannot evaluate")
	}
	return entry
}
