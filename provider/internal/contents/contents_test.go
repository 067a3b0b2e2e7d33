package contents

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/secret"
)

func read(t *testing.T, contents ...string) Contents {
	t.Helper()
	var texts []Text
	for i, content := range contents {
		texts = append(texts, Text{Index: i, Content: content})
	}
	held, err := Read(texts, "shop")
	require.NoError(t, err)
	return held
}

func web(rest string) string {
	return "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {" + rest + "}}"
}

func TestDifferences(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"replicas: 1", "replicas: 2", "spec.replicas (1 -> 2)"},
		{"c: [{name: a, args: [x], image: one}]", "c: [{name: a, args: [z], image: two}]", "spec.c[a].image (one -> two), spec.c[a].args[0]"},
		{"env: [{name: A, value: old}]", "env: [{name: B, value: b}, {name: A, value: new}]", "spec.env[A].value, spec.env[B] (added)"},
		{"env: [{name: A}, {name: B}]", "env: [{name: B}, {name: A}]", "spec.env"},
		{"args: [a]", "args: [a, b]", "spec.args"},
		{"labels: {a.io/b: c, d: e}", "labels: {a.io/b: z}", "spec.labels[a.io/b], spec.labels.d (removed)"},
	} {
		assert.Equal(t, c.want, Compare(read(t, web(c.before)).Objects[0], read(t, web(c.after)).Objects[0]).String())
	}
}

func TestMarkedTextShowsNoValue(t *testing.T) {
	marked, err := Read([]Text{{Content: web("image: second-image, policy: Always, env: [{name: DATABASE_URL, value: swordfish}], note: 'x-y-z-1', port: 8080, pin: 73519842"), Secret: true}}, "shop")
	require.NoError(t, err)
	assert.NotContains(t, Compare(read(t, web("image: first-image")).Objects[0], marked.Objects[0]).String(), "second-image")
	assert.Equal(t, "second-image Always DATABASE_URL [redacted] [redacted] 8080 [redacted]", secret.In(marked.Secrets()...).Hide("second-image Always DATABASE_URL swordfish x-y-z-1 8080 73519842"))
}

func TestSameIgnoresHowTheTextsAreSaved(t *testing.T) {
	const a, b = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n", "apiVersion: v1\nkind: ConfigMap\nmetadata: {generateName: b-}\n"
	clean := read(t, a, b)
	assert.True(t, Same(clean, read(t, "\ufeff# all\r\n"+b+"---\r\n"+`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a", "namespace": "shop"}}`, a)))
	assert.False(t, Same(clean, read(t, a, b, b)))
	assert.False(t, Same(clean, read(t, a+"data: {a: b}", b)))
}

func TestFind(t *testing.T) {
	held := read(t,
		"{apiVersion: v1, kind: Secret, metadata: {name: both, annotations: {helm.sh/hook: pre-install}}}",
		"{apiVersion: v1, kind: Secret, metadata: {name: both}}",
		"{apiVersion: a.io/v1, kind: Wide, metadata: {name: wide, namespace: elsewhere}}",
		"{apiVersion: batch/v1, kind: Job, metadata: {generateName: once-}}")
	assert.Same(t, held.Objects[1], held.Find(await.Ref{APIVersion: "v1", Kind: "Secret", Namespace: "shop", Name: "both"}))
	assert.Nil(t, held.Find(await.Ref{APIVersion: "v1", Kind: "Secret", Namespace: "other", Name: "both"}))
	assert.Same(t, held.Objects[2], held.Find(await.Ref{APIVersion: "a.io/v2", Kind: "Wide", Name: "wide"}))
	assert.Same(t, held.Objects[3], held.Find(await.Ref{APIVersion: "batch/v1", Kind: "Job", Namespace: "shop", Name: "once-x2k4q"}))
	assert.Equal(t, []string{"Secret/both", "Wide.a.io/elsewhere/wide"}, []string{held.Key(held.Objects[1]), held.Key(held.Objects[2])})
}

func TestWhichTextsCountAsEmpty(t *testing.T) {
	const note = "# nothing for this stage"
	before := read(t, web(""), note, "")
	assert.Empty(t, read(t, note, web("")).Empty(before))
	assert.Equal(t, []string{"manifests[1]", "manifests[2]"}, read(t, note, note, "").Empty(before))
}

func TestErrorNamesTheTextAndTheLine(t *testing.T) {
	_, err := Read([]Text{{Content: web("replicas: 1")}, {Index: 1, Unknown: true}, {Index: 2, Content: "\n" + web("replicas: 2")}}, "shop")
	assert.EqualError(t, err, "manifests[2]:2: Deployment web is also at manifests[0]:1, with different contents")
}
