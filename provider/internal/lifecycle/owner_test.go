package lifecycle

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOtherOwner(t *testing.T) {
	const release, stack = "the release shop/web", "a Pulumi stack (see its annotation pulumi.kubeawait.io/claim)"
	at := func(second, entry string) string {
		return strings.Replace(entry, "{", `{time: "2026-01-01T00:00:0`+second+`Z", `, 1)
	}
	marks := func(manager, annotation string) string {
		return at("5", applies(manager, `"f:metadata": {"f:annotations": {"f:`+annotation+`": {}}}`))
	}
	ours := applies("us", `"f:data": {}`)
	for name, c := range map[string]struct{ annotation, entries, want string }{
		"no owner":                       {"note", ours, ""},
		"a release with our manager":     {releaseAnnotation, marks("us", releaseAnnotation), release},
		"a stack with our manager":       {ClaimAnnotation, marks("us", ClaimAnnotation), stack},
		"a release with another manager": {releaseAnnotation, marks("ci", releaseAnnotation), release},
		"taken from us":                  {releaseAnnotation, marks("ci", releaseAnnotation) + "," + at("4", ours), release},
		"written in the same second":     {releaseAnnotation, marks("ci", releaseAnnotation) + "," + at("5", ours), release},
		"imported and changed":           {releaseAnnotation, marks("ci", releaseAnnotation) + "," + at("6", ours), ""},
		"imported and written as it was": {ClaimAnnotation, marks("ci", ClaimAnnotation) + "," + ours, ""},
	} {
		t.Run(name, func(t *testing.T) {
			live := parse(t, `metadata: {annotations: {`+c.annotation+`: shop/web}, managedFields: [`+c.entries+`]}`)
			assert.Equal(t, c.want, OtherOwner(live, "us"))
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
		assert.Equal(t, want, LikelyApplier(parse(t, `metadata: {managedFields: [`+entries+`]}`), manifest), entries)
	}
}

func TestDropInvalidSettings(t *testing.T) {
	object := parse(t, `metadata: {annotations: {kubeawait.io/timout: 5m, kubeawait.io/logs: many, pulumi.com/timeoutSeconds: soon,
		kubeawait.io/timeout: 5m, note: any}}`)
	DropInvalidSettings(object)
	assert.Equal(t, map[string]string{"kubeawait.io/timeout": "5m", "note": "any"}, object.GetAnnotations())
}
