package wait

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/await"
)

func TestProblemsOfATarget(t *testing.T) {
	for _, c := range []struct {
		target Target
		// set lists the fields that are given. One with a question mark is not known yet.
		set, want string
	}{
		{Target{}, "", "name is required, unless selector or helmRelease is set"},
		{Target{}, "name kind", "apiVersion is required with name"},
		{Target{}, "name? selector? kind", ""},
		{Target{}, "helmRelease name", "name does not go with helmRelease"},
		{Target{Ref: await.Ref{Kind: "deployments.apps"}, Selector: "a=b"}, "selector kind", ""},
		{Target{Selector: "a=b"}, "selector", "kind is required with selector"},
		{Target{Selector: " "}, "selector kind", "selector is blank"},
		{Target{Selector: "a b"}, "selector kind", "selector is not like app=web"},
	} {
		given := func(field string) (set, known bool) {
			return strings.Contains(c.set, field), !strings.Contains(c.set, field+"?")
		}
		problems := c.target.Problems(given, func(field string) string { return field })
		if c.want == "" {
			assert.Empty(t, problems, c.set)
		} else if assert.Len(t, problems, 1, c.set) {
			assert.Contains(t, problems[0].Field+" "+problems[0].Reason, c.want)
		}
	}
}

func TestProblemsOfARef(t *testing.T) {
	assert.Empty(t, refProblems(await.Ref{}), "its parts may be unknown")
	problems := refProblems(await.Ref{APIVersion: "apps", Kind: "Deployment", Name: "shop/web"})
	require.Len(t, problems, 2)
	assert.Equal(t, []string{"apiVersion", "name"}, []string{problems[0].Field, problems[1].Field})
}
