package judge

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/settings"
)

type pairs = map[string]string

func parse(t *testing.T, l settings.Layers) settings.Values {
	t.Helper()
	v, err := settings.Parse(l)
	require.NoError(t, err)
	return v
}

// snapshot holds an object of generation 2.
func snapshot(t *testing.T, status string) awaiters.Snapshot {
	u := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte(`{metadata: {generation: 2}, status: {`+status+`}}`), &u.Object))
	return awaiters.Snapshot{Live: u, Written: u}
}

func TestReadiness(t *testing.T) {
	_, given := readiness(parse(t, settings.Layers{Call: pairs{"fail-when": "true"}}), snapshot(t, ``), awaiters.Verdict{})
	assert.False(t, given)

	v := parse(t, settings.Layers{Call: pairs{"wait-for": `["jsonpath={.status.phase}=Up", "condition=Synced"]`, "ready-when": "status.size > 1"}})
	const synced = `conditions: [{type: Synced, status: "True", observedGeneration: 2}]`
	for status, want := range map[string]awaiters.Verdict{
		`phase: Up, size: 2, ` + synced:   {State: awaiters.Ready, Done: 3, Message: `.status.phase is "Up"; Synced=True; status.size is 2`},
		`phase: Up, size: 1, ` + synced:   {State: awaiters.Progressing, Done: 2, Message: `status.size is 1; it has Synced=True`},
		`phase: Down, size: 2, ` + synced: {State: awaiters.Progressing, Done: 2, Message: `.status.phase is "Down"; it has Synced=True`},
		`phase: Up, size: 2, conditions: [{type: Ready, status: "False"}]`: {
			State: awaiters.Progressing, Done: 2, Message: `no condition Synced; it has Ready=False`,
		},
		`phase: Up, size: 2, conditions: [{type: Synced, status: "True", observedGeneration: 1}]`: {
			State: awaiters.Unobserved, Done: 2, Message: `condition Synced describes generation 1, not 2; it has Synced=True`,
		},
	} {
		want.Total, want.Rule = 3, "wait-for and ready-when"
		want.Wanted = "jsonpath={.status.phase}=Up and condition=Synced and status.size > 1"
		got, given := readiness(v, snapshot(t, status), awaiters.Verdict{})
		assert.True(t, given)
		assert.Equal(t, want, got)
	}
}

func TestGenerationsAreIgnoredWithoutASubresource(t *testing.T) {
	s := snapshot(t, `conditions: [{type: Ready, status: "True", observedGeneration: 1}]`)
	s.NoStatusSubresource = true
	got, _ := readiness(parse(t, settings.Layers{Call: pairs{"wait-for": "condition=Ready"}}), s, awaiters.Verdict{})
	assert.Equal(t, awaiters.Ready, got.State)
}

func TestAHigherRuleHidesBothLowerOnes(t *testing.T) {
	v := parse(t, settings.Layers{
		Annotations: pairs{"pulumi.com/waitFor": "jsonpath={.status.phase}"},
		Definition:  pairs{"kubeawait.io/instance-ready-when": "false", "kubeawait.io/instance-fail-when": "true"},
		Defaults:    pairs{"wait-for": "condition=Never"},
	})
	got, _ := readiness(v, snapshot(t, `phase: Up`), awaiters.Verdict{})
	assert.Equal(t, awaiters.Ready, got.State)
	got, _ = failure(v, snapshot(t, ``))
	assert.Equal(t, awaiters.Failed, got.State, "fail-when is a setting of its own")
}

func TestFailure(t *testing.T) {
	v := parse(t, settings.Layers{Call: pairs{"fail-when": "status.phase == 'Broken' || status.conditions.exists(c, c.status == 'False')"}})
	got, _ := failure(v, snapshot(t, `phase: Broken`))
	assert.Equal(t, awaiters.Failed, got.State)
	assert.Contains(t, got.Message, `status.phase == 'Broken'`)
	assert.Contains(t, got.Message, `status.phase is "Broken"`)

	for _, status := range []string{``, `phase: Up`, `conditions: [{type: Ready, status: "False", observedGeneration: 1}]`} {
		got, _ = failure(v, snapshot(t, status))
		assert.Empty(t, got.State, status)
	}
}

func TestTheOldSpecsStatusGetsAMoment(t *testing.T) {
	passing := parse(t, settings.Layers{Call: pairs{"ready-when": "true"}})
	failing := parse(t, settings.Layers{Call: pairs{"ready-when": "true", "fail-when": "true"}})
	for _, c := range []struct {
		name, status string
		previous     int64
		waited       time.Duration
		held         bool
		want         awaiters.State
	}{
		{"new spec", `phase: Up`, 1, time.Second, true, awaiters.Progressing},
		{"a moment later", `phase: Up`, 1, 2 * time.Second, true, awaiters.Failed},
		{"previous object unknown", `phase: Up`, 0, time.Second, true, awaiters.Progressing},
		{"same spec", `phase: Up`, 2, 0, false, awaiters.Failed},
		{"observed", `observedGeneration: 2`, 1, 0, false, awaiters.Failed},
	} {
		s := snapshot(t, c.status)
		s.Previous = s.Live.DeepCopy()
		s.Previous.SetGeneration(c.previous)
		s.Timed = func(awaiters.Hold) (time.Duration, bool) { return c.waited, true }
		if c.previous == 0 {
			s.Previous = nil
		}
		failed, _ := byConditions(Rule{Settings: failing, Updated: true}, s, awaiters.Verdict{})
		assert.Equal(t, c.want, failed.State, c.name)
		ready, _ := byConditions(Rule{Settings: passing, Updated: true}, s, awaiters.Verdict{})
		assert.Equal(t, c.held, len(ready.Holds) > 0, c.name)
		created, _ := byConditions(Rule{Settings: passing}, s, awaiters.Verdict{})
		assert.Empty(t, created.Holds, c.name)
	}
}

func TestAFailWhenThatCannotBeEvaluatedWarns(t *testing.T) {
	got, unknown := failure(parse(t, settings.Layers{Call: pairs{"fail-when": "status.phase > 1"}}), snapshot(t, `phase: Up`))
	assert.False(t, unknown)
	assert.Empty(t, got.State)
	require.Len(t, got.Warnings, 1)
	assert.Contains(t, got.Warnings[0], "fail-when: cannot evaluate")
}
