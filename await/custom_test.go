package await_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/kubeawait/kubeawait/await"
)

const isReady = `conditions: [{type: Ready, status: "True"}]`

func fromYAML(text string) (content fields) {
	if err := yaml.Unmarshal([]byte("{"+text+"}"), &content); err != nil {
		panic(err)
	}
	return content
}

func widgetNamed(name string, edits ...func(object)) object {
	return plain("example.com/v1", "Widget", name, edits...)
}

func withSpec(text string) func(object) { return set(fromYAML(text), "spec") }

// managedBy records, as the API server does, that a manager has just written the spec or the status.
func (sc scene) managedBy(u object, section string) {
	entries, _, _ := unstructured.NestedSlice(u.Object, "metadata", "managedFields")
	entry := fields{"manager": section, "time": sc.now().UTC().Format(time.RFC3339), "fieldsV1": fields{"f:" + section: fields{"f:any": fields{}}}}
	set(append(entries, entry), "metadata", "managedFields")(u)
}

// report writes a status, given in YAML without its braces.
func (sc scene) report(u object, text string) object {
	return sc.Edit(u, func(u object) {
		u.Object["status"] = fromYAML(text)
		sc.managedBy(u, "status")
	})
}

// change writes a spec, and returns the object before and after.
func (sc scene) change(u object, spec string) (previous, written object) {
	return sc.Get(u), sc.Edit(u, func(u object) {
		withSpec(spec)(u)
		sc.managedBy(u, "spec")
	})
}

func (sc scene) defineWidgets(version string) {
	sc.Put(plain("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.example.com", func(u object) { u.SetNamespace("") },
		withSpec("versions: [{name: v1, subresources: {status: {}}, "+version+"}]")))
}

func TestAFailedPhaseMustLast(t *testing.T) {
	stage(t, func(sc scene) {
		written := sc.Write(widgetNamed("one"))
		wait, quick := sc.start(sc.client.Creation, written), sc.start(sc.client.Creation, written, await.FailAfter(5*s))
		never := sc.start(sc.client.Creation, written, await.NoFailFast())
		sc.report(written, "phase: Failed, message: no such size")
		quick.ends(await.ErrFailed, 5*s)
		sc.until(50 * s)
		sc.report(written, "phase: Pending")
		sc.until(55 * s)
		sc.report(written, "phase: Failed, message: no such size")
		require.Contains(sc.t, wait.endsWith(await.ErrFailed, 115*s).Message, "no such size")
		read, _ := sc.client.Read(sc.t.Context(), written)
		require.ErrorIs(sc.t, read.Err(), await.ErrFailed)
		never.ends(await.ErrTimeout, timeout)
	})
}

func TestWhatNeverFailsEarly(t *testing.T) {
	for name, status := range map[string]string{
		"an error that is retried":         `observedGeneration: 2, conditions: [{type: Ready, status: "False", reason: ReconcileError, message: the cause}]`,
		"a failure of the last generation": `observedGeneration: 1, phase: Failed, message: the cause`,
		"a generation set only on success": `observedGeneration: 1, conditions: [{type: Ready, status: "False", message: the cause, observedGeneration: 2}]`,
	} {
		t.Run(name, func(t *testing.T) {
			stage(t, func(sc scene) {
				previous, written := sc.change(sc.Write(widgetNamed("one")), "size: 2")
				sc.report(written, status)
				require.Contains(sc.t, sc.start(sc.client.Update, written, await.Previous(previous)).endsWith(await.ErrTimeout, timeout).Message, "the cause")
			})
		})
	}
}
