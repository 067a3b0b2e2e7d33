package cluster

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/tests/sandbox"
)

func TestAwaitCustomResources(t *testing.T) {
	runScenes(t, map[string]func(scene){
		"a CRD whose names are taken":       testNameConflict,
		"the local APIService of a CRD":     testLocalAPIService,
		"For, before the kind is served":    testForAnUnservedKind,
		"conditions behind the gate":        testCustomConditions,
		"a kind with no status subresource": testNoStatusSubresource,
		"the rules on a CRD":                testInstanceRules,
		"a CRD that promises a status":      testPromisedStatus,
		"a status older than the spec":      testOldStatus,
		"pods two levels down":              testPodsBeneath,
		"a CRD that is removed":             testDefinitionRemoved,
	})
}

const withStatus = "subresources: {status: {}}"

// applyCRD writes a CRD in a group of the scene's own.
func applyCRD(s scene, plural, kind, annotations, version string) *unstructured.Unstructured {
	s.Helper()
	return s.apply(`apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
		metadata: {name: %s.NS.example.com, annotations: {%s}},
		spec: {group: NS.example.com, scope: Namespaced, names: {plural: %[1]s, kind: %[3]s, listKind: %[3]sList, singular: %s},
			versions: [{name: v1, served: true, storage: true,
				schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}, %s}]}`,
		plural, annotations, kind, strings.ToLower(kind), version)
}

// serveWidgets returns the CRD once applyWidget can write.
func serveWidgets(s scene, annotations, version string) *unstructured.Unstructured {
	s.Helper()
	definition := applyCRD(s, "widgets", "Widget", annotations, version)
	s.creation(definition).ready()
	s.hasCondition(definition, "Established", "True")
	s.until("widgets served", func() bool {
		_, err := resourceClient(widgetRef(s).Object()).List(s.ctx, metav1.ListOptions{})
		return err == nil
	})
	return definition
}

func widgetRef(s scene) await.Ref {
	return await.Ref{APIVersion: s.namespace + ".example.com/v1", Kind: "Widget", Namespace: s.namespace, Name: "one"}
}

func applyWidget(s scene, size int) *unstructured.Unstructured {
	s.Helper()
	return s.apply("apiVersion: NS.example.com/v1, kind: Widget, metadata: {namespace: NS, name: one}, spec: {size: %d}", size)
}

const widgetIsReady = `status: {observedGeneration: 1, conditions: [{type: Ready, status: "True"}]}`

func testNameConflict(s scene) {
	serveWidgets(s, "", "")
	rival := applyCRD(s, "rivals", "Widget", "", "")
	s.creation(rival).fails(await.ErrFailed, "NamesAccepted", "already in use")
	s.hasCondition(rival, "NamesAccepted", "False")

	// The response to the repair still holds the refusal.
	repaired := applyCRD(s, "rivals", "Rival", "", "")
	s.untilItHas(rival, "{.status.acceptedNames.kind}", "Rival")
	s.update(rival, repaired).ready()
	s.hasCondition(rival, "Established", "True")
}

// The API server registers it by itself. One that nothing serves would break discovery for all.
func testLocalAPIService(s scene) {
	ref := await.Ref{APIVersion: "apiregistration.k8s.io/v1", Kind: "APIService", Name: "v1." + s.namespace + ".example.com"}
	w := startFor(s, ref).says("it does not exist yet")
	serveWidgets(s, "", "")
	w.ready()
	s.has(ref.Object(), `{.status.conditions[?(@.type=="Available")]['status','reason']}`, "True Local")
}

func testForAnUnservedKind(s scene) {
	w := startFor(s, widgetRef(s)).says("its kind is not served yet")
	serveWidgets(s, "", withStatus)
	w.says("it does not exist yet")
	widget := applyWidget(s, 1)
	s.edit(widget, `status: {conditions: [{type: Ready, status: "False", message: warming up}]}`, "status")
	w.says("warming up")
	s.edit(widget, widgetIsReady, "status")
	require.Equal(s, widget.GetUID(), w.ready().Object.GetUID())
}

func testCustomConditions(s scene) {
	serveWidgets(s, "", withStatus)
	old := applyWidget(s, 1)
	w := s.creation(old, await.OnlyConfirmed()).says("Progressing")
	s.edit(old, widgetIsReady, "status")
	w.ready()

	widget := applyWidget(s, 2)
	w = s.update(old, widget).says("generation 2, observed 1")
	own := s.update(old, widget, await.WaitFor("condition=Ready")).says("generation 2, observed 1")
	s.edit(widget, `status: {observedGeneration: 2, conditions: [{type: Stalled, status: "True", message: too large}]}`, "status")
	w.fails(await.ErrFailed, "too large")
	own.says("Progressing").abandon()
}

// Each write of such a status bumps the generation, so observedGeneration never catches up.
func testNoStatusSubresource(s scene) {
	serveWidgets(s, "", "")
	widget := applyWidget(s, 1)
	require.False(s, s.creation(widget).endsAs(awaiters.Ready).Confirmed)

	w := s.creation(widget, await.OnlyConfirmed()).says("Progressing")
	s.edit(widget, widgetIsReady)
	w.ready()
	s.has(widget, "{.metadata.generation} {.status.observedGeneration}", "2 1")
}

func testInstanceRules(s scene) {
	serveWidgets(s, `kubeawait.io/instance-ready-when: "status.built == spec.size", kubeawait.io/instance-fail-when: "status.built < 0"`, withStatus)
	old := applyWidget(s, 2)
	s.edit(old, `status: {built: 1, conditions: [{type: Ready, status: "True"}]}`, "status")
	s.creation(old, await.WaitFor("condition=Ready")).ready() // the user's rule wins
	require.ErrorIs(s, s.read(old).Err(), await.ErrNotReady)
	w := s.creation(old).says("status.built")
	s.edit(old, "status: {built: 2}", "status")
	require.Equal(s, "2", s.show(w.ready().Object, "{.status.built}"))

	w = s.update(old, applyWidget(s, 3)).says("status.built")
	s.edit(old, "status: {built: -1}", "status")
	w.fails(await.ErrFailed, "status.built < 0")
}

func testPromisedStatus(s scene) {
	serveWidgets(s, "", withStatus+", additionalPrinterColumns: [{name: Address, type: string, jsonPath: .status.address}]")
	widget := applyWidget(s, 1)
	w := s.creation(widget).says("is its operator running?")
	s.edit(widget, widgetIsReady, "status")
	w.ready()
}

func testOldStatus(s scene) {
	const noGeneration = `status: {size: %d, conditions: [{type: Ready, status: "True"}]}`
	serveWidgets(s, "", withStatus)
	widget := s.edit(applyWidget(s, 1), fmt.Sprintf(noGeneration, 1), "status")
	reported, size := s.show(widget, `{.metadata.managedFields[?(@.subresource=="status")].time}`), 1
	s.until("a spec from a later second", func() bool {
		size++
		return s.show(applyWidget(s, size), `{.metadata.managedFields[?(@.operation=="Apply")].time}`) > reported
	})
	w := startFor(s, widgetRef(s), await.WaitFor("condition=Ready")).says("older than its spec")
	s.edit(widget, fmt.Sprintf(noGeneration, size), "status")
	require.True(s, w.ready().Confirmed)
}

func testPodsBeneath(s scene) {
	serveWidgets(s, "", withStatus)
	widget := applyWidget(s, 1)
	s.edit(widget, `status: {conditions: [{type: Ready, status: "False"}]}`, "status")
	w := s.creation(widget, await.FailAfter(time.Second))
	s.edit(s.deploy(sceneApp{kind: "Deployment"}, sandbox.ImageNotFound),
		fmt.Sprintf("metadata: {ownerReferences: [{apiVersion: %s, kind: Widget, name: one, uid: %s}]}", widget.GetAPIVersion(), widget.GetUID()))
	w.fails(await.ErrFailed, sandbox.ImageNotFound)
}

func testDefinitionRemoved(s scene) {
	definition := serveWidgets(s, "", withStatus)
	widget := applyWidget(s, 1)
	removeFinalizer := addFinalizer(s, widget)
	s.remove(definition, metav1.DeletePropagationBackground)
	w, ofDefinition := s.deletion(widget).says("example.com/pin"), s.deletion(definition).says("finalizer")
	removeFinalizer()
	w.endsAs(awaiters.Gone)
	ofDefinition.endsAs(awaiters.Gone)
	require.False(s, s.exists(definition))

	// One Client remembers the kind, and one has never heard of it.
	for _, late := range []scene{s, s.as(cluster.Config)} {
		late.deletion(widget).endsAs(awaiters.Gone)
		result := late.read(widget)
		require.Equal(s, awaiters.Missing, result.State)
	}
}
