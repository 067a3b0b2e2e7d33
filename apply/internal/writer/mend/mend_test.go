package mend

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

func parse(t *testing.T, text string) *unstructured.Unstructured {
	t.Helper()
	object := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte("{"+text+"}"), &object.Object))
	return object
}

func TestManifest(t *testing.T) {
	const (
		custom = "apiVersion: example.com/v1, kind: Widget, "
		job    = "apiVersion: batch/v1, kind: Job, "
		pod    = "apiVersion: v1, kind: Pod, "
		role   = "apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, "
	)
	container := func(members string) string { return pod + "spec: {containers: [{name: app, " + members + "}]}" }
	for name, c := range map[string]struct {
		given, want string // no want means no change
		warnings    int
	}{
		"nulls":               {given: container("args: null, resources: {limits: {cpu: null}}"), want: container("resources: {limits: {}}")},
		"a custom null":       {given: custom + "metadata: {labels: {a: null}}, spec: {a: null}", want: custom + "metadata: {labels: {}}, spec: {a: null}"},
		"an empty setting":    {given: "apiVersion: v1, kind: ConfigMap, data: {a: null}", want: `apiVersion: v1, kind: ConfigMap, data: {a: ""}`},
		"a Job's labels":      {given: job + "spec: {template: {metadata: {labels: null}}}", want: job + "spec: {template: {metadata: {labels: {}}}}"},
		"aggregated rules":    {given: role + "aggregationRule: {}, rules: []", want: role + "aggregationRule: {}"},
		"other rules":         {given: role + "rules: []"},
		"two protocols":       {given: container("ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]")},
		"items with no key":   {given: container("env: [{value: a}, {value: b}]")},
		"lists with no key":   {given: container("args: [a, a], envFrom: [{prefix: a}, {prefix: a}]")},
		"a null item":         {given: container("env: [null, {name: A}]"), want: container("env: [{name: A}]")},
		"items of wrong type": {given: pod + "spec: {containers: [a, {env: [1, 1], ports: [a]}], volumes: a}"},
		"mounts": {
			given:    container("volumeMounts: [{name: a, mountPath: /a}, {name: a, mountPath: /b}, {name: b, mountPath: /a}]"),
			want:     container("volumeMounts: [{name: a, mountPath: /b}, {name: b, mountPath: /a}]"),
			warnings: 1,
		},
		"any pod template": {
			given:    custom + "workers: [{template: {spec: {containers: [], hostAliases: [{ip: a, hostnames: [b]}, {ip: a, hostnames: [c]}]}}}]",
			want:     custom + "workers: [{template: {spec: {containers: [], hostAliases: [{ip: a, hostnames: [c]}]}}}]",
			warnings: 1,
		},
		"a port's other name": {
			given:    container("ports: [{name: a, containerPort: 80}, {name: b, containerPort: 80}], livenessProbe: {httpGet: {port: a}}"),
			want:     container("ports: [{name: b, containerPort: 80}], livenessProbe: {httpGet: {port: 80}}"),
			warnings: 1,
		},
		"a reference to an earlier value": {
			given:    container(`env: [{name: A, value: one}, {name: B, value: "$(A) $$(A)"}, {name: A, value: "$(A):two"}, {name: C, value: $(A)}]`),
			want:     container(`env: [{name: B, value: "one $$(A)"}, {name: A, value: "one:two"}, {name: C, value: $(A)}]`),
			warnings: 1,
		},
		"a reference between two that are the same": {
			given: container(`env: [{name: A, valueFrom: {}}, {name: B, value: $(A)}, {name: A, valueFrom: {}}]`),
			want:  container(`env: [{name: A, valueFrom: {}}, {name: B, value: $(A)}]`),
		},
	} {
		t.Run(name, func(t *testing.T) {
			given, want := parse(t, c.given), parse(t, c.given)
			if c.want != "" {
				want = parse(t, c.want)
			}
			mended, warnings := Manifest(given)
			assert.Equal(t, want, mended)
			assert.Len(t, warnings, c.warnings)
			assert.Equal(t, parse(t, c.given), given)
		})
	}
}

func TestAfterRefusal(t *testing.T) {
	const given = `spec: {a: null, free: null, set: [x, x], outer: [{name: "b ]", inner: [{p: 1}, {p: 1, q: U}, {p: 1, q: T, v: null}]}]}`
	for message, want := range map[string]string{
		`is invalid: [spec.a: Invalid value: "null": spec.a in body must be of type object: "null", spec.outer[0].inner[2].v: ` +
			`Invalid value: "null": spec.outer[0].inner[2].v in body must be of type string: "null"]`: `
			spec: {free: null, set: [x, x], outer: [{name: "b ]", inner: [{p: 1}, {p: 1, q: U}, {p: 1, q: T}]}]}`,
		"errors:\n  .spec.set: duplicate entries for key [=\"x\"]\n  .spec.outer[name=\"b ]\"].inner: duplicate entries for key [p=1,q=\"T\"]": `
			spec: {a: null, free: null, set: [x], outer: [{name: "b ]", inner: [{p: 1, q: U}, {p: 1, q: T, v: null}]}]}`,
		"typed patch object: .spec.set: field not declared in schema": "",
		"something else": "",
	} {
		mended, _ := AfterRefusal(parse(t, given), message)
		if want == "" {
			assert.Nil(t, mended, message)
		} else {
			assert.Equal(t, parse(t, want), mended, message)
		}
	}
}
