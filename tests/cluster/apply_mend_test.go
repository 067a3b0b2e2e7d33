package cluster

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/jsonpath"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
)

// unawaited returns the options of an apply that only writes.
func (d deployer) unawaited() apply.Options {
	return apply.Options{Namespace: d.namespace, Await: []await.Option{await.Skip()}}
}

// workload returns one with no pods. spec, pod and container are more members, each with a comma at its end.
func (d deployer) workload(kind, spec, pod, container string) *unstructured.Unstructured {
	return d.object(`apiVersion: apps/v1, kind: %s, metadata: {name: app}, spec: {%s selector: {matchLabels: {app: app}}, template: {
		metadata: {labels: {app: app}}, spec: {%s nodeSelector: {pool: none}, containers: [{%s name: app, image: app}]}}}`, kind, spec, pod, container)
}

// shows fills a JSONPath template from the live object.
func (d deployer) shows(object *unstructured.Unstructured, template string) string {
	d.Helper()
	path, out := jsonpath.New("").AllowMissingKeys(true), &strings.Builder{}
	require.NoError(d, path.Parse(template))
	require.NoError(d, path.Execute(out, d.live(object).Object))
	return out.String()
}

// storingNothing returns a deployer that fails the test if it sends a write.
func (d deployer) storingNothing() deployer {
	return d.tapped(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		if r.Method == http.MethodPatch || r.Method == http.MethodPut {
			assert.Equal(d, metav1.DryRunAll, r.URL.Query().Get("dryRun"), "%s", r.URL)
		}
		return next.RoundTrip(r)
	})
}

// converges applies a manifest. A dry run must foresee the change, and a second apply and a status must find none.
func (d deployer) converges(options apply.Options, manifest *unstructured.Unstructured) apply.Item {
	d.Helper()
	given, dry := manifest.DeepCopy(), options
	dry.DryRun = true
	foreseen, err := d.storingNothing().Apply(d.ctx(), manifestList{manifest}, dry)
	require.NoError(d, err)
	report, err := d.Apply(d.ctx(), manifestList{manifest}, options)
	require.NoError(d, err)
	assert.Equal(d, report.Items[0].Paths, foreseen.Items[0].Paths, "the dry run")

	assert.Equal(d, []string{manifest.GetName() + " unchanged"}, d.applies(options, manifest))
	status, _ := d.storingNothing().Status(d.ctx(), manifestList{manifest}, options)
	require.Len(d, status.Items, 1)
	assert.Empty(d, status.Items[0].Why)
	assert.Equal(d, given, manifest, "the caller's object")
	return report.Items[0]
}

// refuses returns the error of an apply, which its dry run must share. Neither may store anything.
func (d deployer) refuses(options apply.Options, manifest *unstructured.Unstructured) error {
	d.Helper()
	_, err := d.tapped(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		response, err := next.RoundTrip(r)
		if err == nil && r.Method == http.MethodPatch && !r.URL.Query().Has("dryRun") {
			assert.GreaterOrEqual(d, response.StatusCode, http.StatusBadRequest, "%s", r.URL)
		}
		return response, err
	}).Apply(d.ctx(), manifestList{manifest}, options)
	require.ErrorIs(d, err, apply.ErrRefused)
	options.DryRun = true
	_, foreseen := d.storingNothing().Apply(d.ctx(), manifestList{manifest}, options)
	assert.EqualError(d, foreseen, err.Error())
	return err
}

func TestApplyRemovesWhatTheServerKeeps(t *testing.T) {
	const account = "{.spec.template.spec.serviceAccountName}{.spec.template.spec.serviceAccount}"
	for name, c := range map[string]struct{ kind, spec, podBefore, pod, template, want string }{
		"Recreate":      {kind: "Deployment", spec: "strategy: {type: Recreate},", template: "{.spec.strategy}", want: `{"type":"Recreate"}`},
		"with a null":   {kind: "Deployment", spec: "strategy: {type: Recreate, rollingUpdate: null},", template: "{.spec.strategy}", want: `{"type":"Recreate"}`},
		"StatefulSet":   {kind: "StatefulSet", spec: "updateStrategy: {type: OnDelete},", template: "{.spec.updateStrategy}", want: `{"type":"OnDelete"}`},
		"DaemonSet":     {kind: "DaemonSet", spec: "updateStrategy: {type: OnDelete},", template: "{.spec.updateStrategy}", want: `{"type":"OnDelete"}`},
		"account":       {kind: "Deployment", podBefore: "serviceAccountName: a,", template: account},
		"empty account": {kind: "Deployment", podBefore: "serviceAccountName: a,", pod: `serviceAccountName: "",`, template: account},
		"emptied map": {
			kind: "Deployment", podBefore: "dnsConfig: {searches: [a]},", pod: "dnsConfig: {},", template: "{.spec.template.spec.dnsConfig}", want: "{}",
		},
		"empty volume": {
			kind: "Deployment", podBefore: "volumes: [{name: v, emptyDir: null}],", pod: "volumes: [{name: v, hostPath: {path: /a}}],",
			template: "{..emptyDir}{..hostPath.path}", want: "/a",
		},
		"its older name": {kind: "Deployment", podBefore: "serviceAccount: a,", pod: "serviceAccount: b,", template: account, want: "bb"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDeployer(t)
			d.applies(d.unawaited(), d.workload(c.kind, "", c.podBefore, ""))
			changed := d.workload(c.kind, c.spec, c.pod, "")
			d.converges(d.unawaited(), changed)
			assert.Equal(t, c.want, d.shows(changed, c.template))
		})
	}
}

func TestApplyRefusesAnAddressForAHeadlessService(t *testing.T) {
	d := newDeployer(t)
	service := func(spec string) *unstructured.Unstructured {
		return d.object(`apiVersion: v1, kind: Service, metadata: {name: app}, spec: {%s ports: [{port: 80}, {port: 80, protocol: TCP}]}`, spec)
	}
	assert.Empty(t, d.converges(d.unawaited(), service("clusterIP: None,")).Result.Warnings)
	for _, spec := range []string{"", `clusterIP: "",`, "clusterIP: null,"} {
		assert.ErrorContains(t, d.refuses(d.unawaited(), service(spec)), "clusterIP: None")
	}
	d.converges(d.unawaited(), service("type: ExternalName, externalName: example.com,"))

	const theirs = `apiVersion: v1, kind: Service, metadata: {name: theirs}, spec: {clusterIP: %q, ports: [{port: 80}]}`
	d.createdBy("kubectl-create", d.object(theirs, "None"))
	assert.ErrorContains(t, d.refuses(d.unawaited(), d.object(theirs, "")), "clusterIP: None")
}

func TestApplyResetsADroppedIPFamilyPolicy(t *testing.T) {
	d := newDeployer(t)
	const service = `apiVersion: v1, kind: Service, metadata: {name: app}, spec: {%s ports: [{port: 80}]}`
	d.applies(d.unawaited(), d.object(service, "ipFamilyPolicy: PreferDualStack,"))
	d.converges(d.unawaited(), d.object(service, ""))
	assert.Equal(t, "SingleStack", d.shows(d.object(service, ""), "{.spec.ipFamilyPolicy}"))
}

func TestApplyMendsRepeatsAndNulls(t *testing.T) {
	d := newDeployer(t)
	web := d.workload("Deployment", "replicas: null,", "imagePullSecrets: [{name: a}, {name: a}],",
		"env: [{name: A, value: first}, {name: A, value: last}], resources: {limits: {cpu: null, memory: 1Gi}},")
	warnings := d.converges(d.unawaited(), web).Result.Warnings
	assert.Equal(t, []string{`spec.template.spec.containers[0].env has entries for name="A" that differ; the last one is used`}, warnings)
	assert.Equal(t, `last {"memory":"1Gi"}`, d.shows(web, "{..env[*].value} {..resources.limits}"))

	d.converges(d.unawaited(), d.object(`apiVersion: v1, kind: ServiceAccount, metadata: {name: app}, secrets: [{name: a}, {name: a}]`))
}

func TestApplyLeavesAggregatedRulesToTheirController(t *testing.T) {
	d := newDeployer(t)
	const head = "apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, "
	part := d.object(head + `metadata: {name: NS-part, labels: {of: NS}}, rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]`)
	whole := d.object(head + `metadata: {name: NS}, rules: [], aggregationRule: {clusterRoleSelectors: [{matchLabels: {of: NS}}]}`)
	d.applies(d.unawaited(), part, whole)
	scene{T: t, ctx: d.ctx()}.untilItHas(whole, "{.rules[0].verbs[0]}", "get")
	assert.Equal(t, apply.Unchanged, d.converges(d.unawaited(), whole).Action)
}

// defines applies a CRD of Gadgets. Each version is "name: properties of the spec", and the last is stored.
func (d deployer) defines(versions ...string) *unstructured.Unstructured {
	var all []string
	for i, version := range versions {
		name, properties, _ := strings.Cut(version, ": ")
		stored := map[bool]string{true: "true", false: "false"}[i == len(versions)-1]
		all = append(all, "{name: "+name+", served: true, storage: "+stored+
			", schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {"+properties+"}}}}}}")
	}
	crd := d.object(`apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gadgets.NS.example.com},
		spec: {group: NS.example.com, scope: Namespaced, names: {kind: Gadget, plural: gadgets}, versions: [%s]}`, strings.Join(all, ", "))
	d.applies(d.options(""), crd)
	return crd
}

func (d deployer) gadgetIn(version, spec string) *unstructured.Unstructured {
	return d.object(`apiVersion: NS.example.com/%s, kind: Gadget, metadata: {name: app, namespace: NS}, spec: {%s}`, version, spec)
}

func TestApplyMendsOnlyWhatACustomSchemaRefuses(t *testing.T) {
	d := newDeployer(t)
	d.defines(`v1: config: {type: object}, limits: {type: object, additionalProperties: {type: string}},
		values: {type: object, x-kubernetes-preserve-unknown-fields: true}, plain: {type: array, items: {type: string}},
		ports: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [port, mode], items: {type: object, required: [port],
			properties: {port: {type: integer}, mode: {type: string, default: a}, note: {type: string}}}}`)
	object := d.gadgetIn("v1", `config: null, unknown: null, limits: {example.com/gpu: null}, values: {unset: null}, plain: [a, a],
		ports: [{port: 1, note: first}, {port: 1, mode: b, note: null}, {port: 1, note: last}]`)
	assert.Len(t, d.converges(d.unawaited(), object).Result.Warnings, 1)
	assert.JSONEq(t, `{"limits": {}, "values": {"unset": null}, "plain": ["a", "a"],
		"ports": [{"port": 1, "mode": "b"}, {"port": 1, "mode": "a", "note": "last"}]}`, d.shows(object, "{.spec}"))
}

func TestApplyEmptiesTheMapsOfACustomResource(t *testing.T) {
	const before = "size: 1, limits: {cpu: a}, free: {nested: {a: b}}, ports: [{port: 1, limits: {cpu: a}}], more: [{port: 1}]"
	for name, install := range map[string]func(deployer, *unstructured.Unstructured){
		"ours": func(d deployer, object *unstructured.Unstructured) { d.applies(d.unawaited(), object) }, "Helm's": installers["Helm 4"],
	} {
		t.Run(name, func(t *testing.T) {
			d := newDeployer(t)
			const limits = "limits: {type: object, additionalProperties: {type: string}}"
			const list = `{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [port],
				items: {type: object, required: [port], properties: {port: {type: integer}, ` + limits + "}}}"
			d.defines("v1: size: {type: integer}, free: {type: object, x-kubernetes-preserve-unknown-fields: true}, ports: " + list + ", more: " + list + ", " + limits)
			install(d, d.gadgetIn("v1", before))
			options := d.unawaited()
			options.TakeOwnership = name != "ours"
			if options.TakeOwnership {
				d.applies(d.unawaited(), d.gadgetIn("v1", before))
				assert.ErrorContains(t, d.refuses(d.unawaited(), d.gadgetIn("v1", strings.Replace(before, "cpu: a", "cpu: null", 1))), "also holds .spec.limits.cpu")
			}
			require.ErrorContains(t, d.refuses(options, d.gadgetIn("v1", "size: 1, limits: {}, unknown: 1")), "unknown")

			emptied := annotated(d.gadgetIn("v1", "size: 2, limits: {cpu: null}, free: {nested: {}}, ports: [{port: 1, limits: {}}], more: []"), replaceKey, "if-needed")
			assert.Equal(t, apply.Updated, d.converges(options, emptied).Action)
			assert.JSONEq(t, `{"size": 2, "limits": {}, "free": {"nested": {}}, "ports": [{"port": 1, "limits": {}}], "more": []}`, d.shows(emptied, "{.spec}"))
		})
	}
}

func TestApplyMendsAReplacementToo(t *testing.T) {
	d := newDeployer(t)
	d.defines("v1: tags: {type: array, x-kubernetes-list-type: set, items: {type: string}}")
	object := annotated(d.gadgetIn("v1", "tags: [a, a], unknown: null"), replaceKey, "always")
	d.applies(d.unawaited(), object)
	assert.Equal(t, []string{"app replaced"}, d.applies(d.unawaited(), object))
}

func TestApplyLeavesAPolicysPatterns(t *testing.T) {
	d := newDeployer(t)
	d.defines("v1: pattern: {type: object, x-kubernetes-preserve-unknown-fields: true}")
	policy := d.gadgetIn("v1", `pattern: {spec: {containers: [{name: "*", image: a}, {name: "*", image: b}]}}`)
	d.converges(d.unawaited(), policy)
	assert.Equal(t, "a b", d.shows(policy, "{..containers[*].image}"))
}

func TestADryRunFindsAnObjectWhoseNewVersionIsNotServedYet(t *testing.T) {
	d := newDeployer(t)
	crd := d.defines("v1beta1: size: {type: integer}")
	d.applies(d.unawaited(), d.gadgetIn("v1beta1", "size: 1"))
	versions, _, _ := unstructured.NestedSlice(crd.Object, "spec", "versions")
	added := map[string]any{"name": "v1", "served": true, "storage": false, "schema": versions[0].(map[string]any)["schema"]}
	require.NoError(t, unstructured.SetNestedSlice(crd.Object, append(versions, added), "spec", "versions"))
	dry := d.unawaited()
	dry.DryRun = true
	assert.Equal(t, "app updated", d.applies(dry, d.gadgetIn("v1", "size: 2"), crd)[0])
}

func TestApplyMovesAnObjectToANewerVersion(t *testing.T) {
	d := newDeployer(t)
	d.defines("v1beta1: size: {type: integer}, old: {type: integer}", "v1: size: {type: integer}, old: {type: integer}, policy: {type: string, default: deny}")
	options := d.pruning()
	options.Await = d.unawaited().Await
	d.applies(options, d.gadgetIn("v1beta1", "size: 1, old: 1"))
	moved := d.gadgetIn("v1", "size: 2")
	uid := d.live(moved).GetUID()
	d.converges(options, moved)
	assert.Equal(t, string(uid)+` {"policy":"deny","size":2}`, d.shows(moved, "{.metadata.uid} {.spec}"))
}

func TestApplyOutlivesARetiredVersion(t *testing.T) {
	d := newDeployer(t)
	const size = ": size: {type: integer}"
	crd := d.defines("v1alpha1"+size, "v1"+size)
	old := d.gadgetIn("v1alpha1", "size: 1")
	d.applies(d.unawaited(), old)
	d.edit(old, "operator", `{"metadata": {"labels": {"seen": "yes"}}}`)
	d.defines("v1" + size)
	require.Equal(t, `["v1"]`, d.shows(crd, "{.status.storedVersions}"))
	moved := d.gadgetIn("v1", "size: 2")
	body, err := moved.MarshalJSON()
	require.NoError(t, err)
	scene{T: t, ctx: d.ctx()}.until("the server refuse a plain apply", func() bool {
		_, err := resourceClient(moved).Patch(d.ctx(), "app", types.ApplyPatchType, body, metav1.PatchOptions{FieldManager: "kubeawait", DryRun: []string{"All"}})
		return err != nil
	})
	d.converges(d.unawaited(), moved)
	assert.Equal(t, "2 yes", d.shows(moved, "{.spec.size} {.metadata.labels.seen}"))
}
