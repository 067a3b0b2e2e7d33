package apply

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubeawait/kubeawait/await"
)

func TestReplaces(t *testing.T) {
	const (
		web     = `apiVersion: apps/v1, kind: Deployment, metadata: {name: web}`
		job     = `apiVersion: batch/v1, kind: Job, metadata: {name: web}`
		service = `apiVersion: v1, kind: Service, metadata: {name: web}`
		secret  = `apiVersion: v1, kind: Secret, metadata: {name: web}`
		claim   = `apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: web}`
		set     = `apiVersion: apps/v1, kind: StatefulSet, metadata: {name: web}`
		pod     = `apiVersion: v1, kind: Pod, metadata: {name: web}`
		made    = `apiVersion: batch/v1, kind: Job, metadata: {generateName: w}`
	)
	at := func(paths ...string) Replacement { return Replacement{Paths: paths} }
	another := func(paths ...string) Replacement { return Replacement{Paths: paths, Identity: true} }
	undecided := func(paths ...string) Replacement { return Replacement{Undecided: paths} }
	for name, c := range map[string]struct {
		before, after string
		want          Replacement
	}{
		"replicas":                 {web + `, spec: {replicas: 1}`, web + `, spec: {replicas: 2}`, at()},
		"selector":                 {web + `, spec: {selector: {a: b}}`, web + `, spec: {selector: {a: c}}`, at("spec.selector")},
		"name":                     {web, `apiVersion: apps/v1, kind: Deployment, metadata: {name: api}`, another("metadata.name")},
		"namespace":                {web, `apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: x}`, another("metadata.namespace")},
		"default namespace named":  {web, `apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}`, at()},
		"kind and group":           {web, job, another("apiVersion", "kind")},
		"version":                  {web, `apiVersion: apps/v2, kind: Deployment, metadata: {name: web}`, at()},
		"same generateName":        {made, made, at()},
		"generateName for a name":  {job, made, another("metadata.generateName")},
		"template":                 {job + `, spec: {template: {c: [{image: a}]}}`, job + `, spec: {template: {c: [{image: b}]}}`, at("spec.template")},
		"respelt template":         {job + `, spec: {template: {limits: {cpu: 1000m}, env: []}}`, job + `, spec: {template: {limits: {cpu: 1}}}`, at()},
		"respelt size":             {job + `, spec: {template: {sizeLimit: 1024Mi}}`, job + `, spec: {template: {sizeLimit: 1Gi}}`, at()},
		"indexed completions":      {job + `, spec: {completionMode: Indexed, completions: 2}`, job + `, spec: {completionMode: Indexed, completions: 3}`, at()},
		"default spelt out":        {job, job + `, spec: {completions: 1, completionMode: NonIndexed}`, at()},
		"assigned address named":   {service, service + `, spec: {clusterIP: 10.0.0.1}`, at()},
		"another address":          {service + `, spec: {clusterIP: 10.0.0.2}`, service + `, spec: {clusterIP: 10.0.0.1}`, at("spec.clusterIP")},
		"made headless":            {service, service + `, spec: {clusterIP: None}`, at("spec.clusterIP")},
		"secret value":             {secret + `, data: {a: YQ==}`, secret + `, data: {a: Yg==}, immutable: true`, at()},
		"sealed secret value":      {secret + `, stringData: {a: a}, immutable: true`, secret + `, stringData: {a: b}, immutable: true`, at("stringData")},
		"claim grown and classed":  {claim, claim + `, spec: {storageClassName: fast, resources: {requests: {storage: 2Gi}}}`, at()},
		"claim templates":          {set + `, spec: {volumeClaimTemplates: [{size: 1}]}`, set + `, spec: {volumeClaimTemplates: [{size: 2}]}`, at("spec.volumeClaimTemplates")},
		"claim template's default": {set + `, spec: {volumeClaimTemplates: [{spec: {volumeMode: Filesystem, a: b}}]}`, set + `, spec: {volumeClaimTemplates: [{spec: {a: b}}]}`, at()},
		"claim template's mode":    {set + `, spec: {volumeClaimTemplates: [{spec: {volumeMode: Block}}]}`, set + `, spec: {volumeClaimTemplates: [{spec: {}}]}`, at("spec.volumeClaimTemplates")},
		"pod defaults spelt out":   {pod + `, spec: {containers: [{name: a}]}`, pod + `, spec: {terminationGracePeriodSeconds: 30, containers: [{name: a, terminationMessagePolicy: File}]}`, at()},
		"pod image":                {pod + `, spec: {containers: [{image: a}]}`, pod + `, spec: {containers: [{image: b}]}`, at()},
		"pod command":              {pod + `, spec: {containers: [{args: [a]}]}`, pod + `, spec: {containers: [{args: [b]}]}`, at("spec")},
		"unknown elsewhere":        {web, web + `, spec: {replicas: UNKNOWN}`, at()},
		"unknown inside":           {web + `, spec: {selector: {a: b}}`, web + `, spec: {selector: {a: UNKNOWN}}`, undecided("spec.selector")},
		"unknown above":            {web + `, spec: {selector: {a: b}}`, web + `, spec: UNKNOWN`, undecided("spec.selector")},
		"unknown beside a change":  {web + `, spec: {selector: {a: b}}`, web + `, spec: {selector: {a: c, d: UNKNOWN}}`, at("spec.selector")},
		"unknown metadata":         {web, `apiVersion: apps/v1, kind: Deployment, metadata: UNKNOWN`, undecided("metadata.namespace", "metadata.name")},
	} {
		t.Run(name, func(t *testing.T) {
			before := object(t, c.before)
			stored := await.Ref{APIVersion: before.GetAPIVersion(), Kind: before.GetKind(), Namespace: "shop", Name: "web"}
			assert.Equal(t, c.want, Replaces(Change{Stored: stored, Old: before, New: object(t, c.after), Namespace: "shop", Unknown: "UNKNOWN"}))
		})
	}
}

func TestANamespaceDoesNotReplaceAClusterWideObject(t *testing.T) {
	before := object(t, `apiVersion: v1, kind: Namespace, metadata: {name: a}`)
	after := object(t, `apiVersion: v1, kind: Namespace, metadata: {name: a, namespace: b}`)
	assert.Zero(t, Replaces(Change{Stored: await.RefOf(before), Old: before, New: after}))
}

func TestReplacesAlways(t *testing.T) {
	const always = `kubeawait.io/replace: always`
	manifest := func(kind, annotations, rest string) string {
		return `apiVersion: v1, kind: ` + kind + `, metadata: {name: a, annotations: {` + annotations + `}}, ` + rest
	}
	config := func(annotations, value string) string {
		return manifest("ConfigMap", annotations, `data: {key: `+value+`}`)
	}
	claim := func(annotations, size string) string {
		return manifest("PersistentVolumeClaim", annotations, `spec: {resources: {requests: {storage: `+size+`}}}`)
	}
	for name, c := range map[string]struct {
		before, after string
		imported      bool
		want          Replacement
	}{
		"no change":               {before: config(always, "a"), after: config(always, "a")},
		"a change":                {before: config(always, "a"), after: config(always, "b"), want: Replacement{Paths: []string{"data"}}},
		"of another annotation":   {before: config(always, "a"), after: config(always+", b: c", "a"), want: Replacement{Paths: []string{"metadata.annotations"}}},
		"one not known yet":       {before: config(always, "a"), after: config(always, "UNKNOWN"), want: Replacement{Undecided: []string{"data"}}},
		"the annotation is added": {before: config("", "a"), after: config(always, "a")},
		"or removed":              {before: config(always, "a"), after: config("", "b")},
		"only if needed":          {before: config("", "a"), after: config("kubeawait.io/replace: if-needed", "b")},
		"after an import":         {before: config("b: c", "a"), after: config(always, "a"), imported: true},
		"a claim":                 {before: claim(always, "1Gi"), after: claim(always, "2Gi"), want: Replacement{Paths: []string{"spec"}}},
		"a kept claim":            {before: claim(always, "1Gi"), after: claim(always+`, kubeawait.io/keep: "true"`, "2Gi")},
		"its mark is removed":     {before: claim(always+`, kubeawait.io/keep: "true"`, "1Gi"), after: claim(always, "1Gi")},
	} {
		before, after := object(t, c.before), object(t, c.after)
		assert.Equal(t, c.want, Replaces(Change{Stored: await.RefOf(before), Old: before, New: after, Imported: c.imported, Unknown: "UNKNOWN"}), name)
		assert.Equal(t, object(t, c.after), after, "the caller's manifest was modified")
	}
}
