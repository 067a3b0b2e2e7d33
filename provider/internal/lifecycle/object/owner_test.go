package object

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

func TestOtherOwners(t *testing.T) {
	const release = "the release shop/web"
	owns := func(annotation string) string { return `"f:metadata": {"f:annotations": {"f:` + annotation + `": {}}}` }
	for name, c := range map[string]struct{ annotations, entry, marked, taken string }{
		"no owner":            {"note: any", applies("us", owns("note")), "", ""},
		"a release":           {annotations.Release + ": shop/web", applies("ci", owns(annotations.Release)), release, release},
		"a stack":             {annotations.PulumiClaim + ": abc", applies("ci", owns(annotations.PulumiClaim)), aStack, aStack},
		"a controller's copy": {annotations.Release + ": shop/web", edits("operator", owns(annotations.Release)), release, ""},
		"borrowed":            {annotations.Release + ": shop/web, " + annotations.Borrowed + `: "true"`, applies("ci", owns(annotations.Release)), release, ""},
	} {
		t.Run(name, func(t *testing.T) {
			live := parse(t, `metadata: {annotations: {`+c.annotations+`}, managedFields: [`+c.entry+`]}`)
			assert.Equal(t, c.marked, OtherOwner(lifecycle.Host{}, live))
			assert.Equal(t, c.taken, takenBy(lifecycle.Host{}, live))
		})
	}
}

func TestLikelyApplier(t *testing.T) {
	manifest := parse(t, `data: {a: "1"}`)
	ours, theirs := applies("us", `"f:data": {"f:a": {}}`), applies("them", `"f:data": {"f:a": {}, "f:b": {}}`)
	for entries, want := range map[string]string{
		ours + "," + theirs: "us",
		theirs:              "",
		ours + "," + applies("twin", `"f:data": {"f:a": {}}`): "",
		edits("editor", `"f:data": {"f:a": {}}`):              "",
	} {
		assert.Equal(t, want, Resource{GuessManager: true}.lastManager(parse(t, `metadata: {managedFields: [`+entries+`]}`), manifest), entries)
	}
}

func TestDropInvalidSettings(t *testing.T) {
	object := parse(t, `metadata: {annotations: {kubeawait.io/timout: 5m, kubeawait.io/logs: many, pulumi.com/timeoutSeconds: soon,
		kubeawait.io/timeout: 5m, note: any}}`)
	dropInvalidSettings(object)
	assert.Equal(t, map[string]string{"kubeawait.io/timeout": "5m", "note": "any"}, object.GetAnnotations())
}
