package awaiters

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func TestWhichWritesSupersede(t *testing.T) {
	const (
		app      = `{name: app, image: "app:2"}`
		debug    = `{name: app, image: "app:2", env: [{name: DEBUG, value: "1"}]}`
		reloaded = `{name: app, image: "app:2", env: [{name: RELOAD, value: a}]}`
		again    = `{name: app, image: "app:2", env: [{name: RELOAD, value: b}]}`
		proxy    = `{name: proxy, image: "proxy:1"}`

		// The managers of a template whose variable RELOAD is the reloader's alone, or the host's too.
		ownsApp      = `"f:template": {"f:spec": {"f:containers": {'k:{"name":"app"}': %s}}}`
		ownsVariable = `{"f:env": {'k:{"name":"RELOAD"}': {".": {}}}}`
	)
	managers := func(hostOwns string) string {
		return fmt.Sprintf(`managedFields: [{manager: host, fieldsV1: {"f:spec": {"f:selector": {}, `+ownsApp+`}}},
			{manager: reloader, fieldsV1: {"f:spec": {`+ownsApp+`}}}]`, hostOwns, ownsVariable)
	}
	pod := func(containers string, more ...any) string {
		return fmt.Sprintf("spec: {containers: [%s], %s}", containers, fmt.Sprint(more...))
	}
	annotated := func(annotations string) string { return "metadata: {annotations: {" + annotations + "}}, " + pod(app) }
	old := pod(`{name: app, image: "app:1"}`)

	for name, c := range map[string]struct {
		previous, written, live string // templates; an empty previous is unknown
		managers                string
		created, unchanged      bool
		superseded              bool
	}{
		"a variable is added":             {previous: old, written: pod(app), live: pod(reloaded)},
		"a sidecar is put first":          {previous: old, written: pod(app), live: pod(proxy + "," + app)},
		"a volume and a label are added":  {previous: old, written: pod(app), live: "metadata: {labels: {mesh: x}}, " + pod(app, "volumes: [{name: certs, emptyDir: {}}]")},
		"a toleration is added":           {previous: old, written: pod(app, "tolerations: [{key: a}]"), live: pod(app, "tolerations: [{key: b}, {key: a}]")},
		"a volume is mounted once more":   {previous: old, written: pod(`{name: app, volumeMounts: [{name: v, mountPath: /a}]}`), live: pod(`{name: app, volumeMounts: [{name: v, mountPath: /a}, {name: v, mountPath: /b}]}`)},
		"only empty fields differ":        {written: "metadata: {creationTimestamp: null}, " + pod(`{name: app, resources: {}}`), live: pod(`{name: app}`)},
		"an addition to a new object":     {created: true, written: pod(app), live: pod(reloaded)},
		"an addition after a no-op write": {unchanged: true, written: pod(app), live: pod(reloaded)},

		"the image is changed":              {previous: old, written: pod(app), live: pod(`{name: app, image: "app:3"}`), superseded: true},
		"a rollback hides behind a sidecar": {previous: old, written: pod(app), live: pod(`{name: app, image: "app:1"},` + proxy), superseded: true},
		"a variable is removed":             {previous: pod(debug), written: pod(debug), live: pod(app), superseded: true},
		"an empty variable gets a value":    {previous: old, written: pod(`{name: app, image: "app:2", env: [{name: DEBUG}]}`), live: pod(debug), superseded: true},
		"a variable is given again":         {previous: old, written: pod(debug), live: pod(`{name: app, image: "app:2", env: [{name: DEBUG, value: "1"}, {name: DEBUG, value: "0"}]}`), superseded: true},
		"an argument is added":              {previous: old, written: pod(`{name: app, args: [a]}`), live: pod(`{name: app, args: [a, b]}`), superseded: true},
		"a volume gets another source":      {previous: old, written: pod(app, "volumes: [{name: v, emptyDir: {}}]"), live: pod(app, "volumes: [{name: v, secret: {secretName: s}}]"), superseded: true},
		"init containers swap places":       {previous: old, written: pod(app, "initContainers: [{name: a}, {name: b}]"), live: pod(app, "initContainers: [{name: b}, {name: a}]"), superseded: true},

		"a removed variable comes back":             {previous: pod(debug), written: pod(app), live: pod(debug), superseded: true},
		"it comes back with another value":          {previous: pod(reloaded), written: pod(app), live: pod(again), superseded: true},
		"a removed sidecar comes back":              {previous: pod(app + "," + proxy), written: pod(app), live: pod(app + "," + proxy), superseded: true},
		"a removed field comes back":                {previous: pod(app, "hostNetwork: true"), written: pod(app), live: pod(reloaded, "hostNetwork: true"), superseded: true},
		"an addition may be what the write removed": {written: pod(app), live: pod(debug), superseded: true},

		"the reloader changes its own variable":  {previous: pod(reloaded), written: pod(reloaded), live: pod(again), managers: managers("{}")},
		"it changes one that the host gives too": {previous: pod(reloaded), written: pod(reloaded), live: pod(again), managers: managers(ownsVariable), superseded: true},
		"someone changes one that a partial manifest gives": {
			previous: pod(reloaded), written: pod(reloaded), live: pod(again), superseded: true,
			managers: strings.Replace(managers("{}"), "manager: reloader", "manager: patcher, operation: Apply", 1),
		},
		"it changes one that this write added":      {previous: pod(app), written: pod(reloaded), live: pod(again), managers: managers("{}"), superseded: true},
		"it changes one whose manager is not known": {previous: pod(reloaded), written: pod(reloaded), live: pod(again), superseded: true},
		"a restart": {written: annotated("restartedAt: noon"), live: annotated("restartedAt: night")},
		"a restart after the write removed the last": {previous: annotated("restartedAt: noon"), written: pod(app), live: annotated("restartedAt: night")},
		"a checksum is rolled back, and a restart":   {previous: annotated("checksum: a"), written: annotated("checksum: b"), live: annotated("checksum: a, restartedAt: noon"), superseded: true},
	} {
		t.Run(name, func(t *testing.T) {
			workload := func(generation, observed int, template string) *unstructured.Unstructured {
				return kindObject(t, "apps/v1", "Deployment", fmt.Sprintf(
					"metadata: {generation: %d, %s}, spec: {template: {%s}}, status: {observedGeneration: %d}", generation, c.managers, template, observed))
			}
			s := Snapshot{Written: workload(2, 1, c.written), Live: workload(3, 3, c.live)}
			switch {
			case c.created:
				s.Written = workload(1, 0, c.written)
			case c.unchanged:
				s.Written = workload(2, 2, c.written)
			case c.previous != "":
				s.Previous = workload(1, 1, c.previous)
			}
			assert.Equal(t, c.superseded, Default().Lookup(s.Live.GroupVersionKind()).Superseded(s))
		})
	}
}

func TestAnotherImageForAPodsSidecarSupersedes(t *testing.T) {
	withSidecar := func(image string) *unstructured.Unstructured {
		return kindObject(t, "v1", "Pod", "spec: {containers: [{name: app, image: app}], initContainers: [{name: proxy, restartPolicy: Always, image: "+image+"}]}")
	}
	s := Snapshot{Written: withSidecar("new"), Live: withSidecar("old")}
	assert.True(t, Default().Lookup(s.Live.GroupVersionKind()).Superseded(s))
}

func TestAHostsOwnRuleForADeploymentIsSupersededToo(t *testing.T) {
	deployment := func(generation int) *unstructured.Unstructured {
		return kindObject(t, "apps/v1", "Deployment", fmt.Sprintf(`metadata: {generation: %d}, spec: {template: {spec: {containers: [{name: app, image: "app:%[1]d"}]}}}`, generation))
	}
	s, registry := Snapshot{Written: deployment(1), Live: deployment(2)}, Default()
	registry.Register(s.Live.GroupVersionKind(), Awaiter{Creation: AllTrue("Available")})
	superseded := registry.Lookup(s.Live.GroupVersionKind()).Superseded
	assert.True(t, superseded != nil && superseded(s))
}
