package cluster

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/tests/sandbox"
)

func TestARefusalThatCanBeForeseenWritesNothing(t *testing.T) {
	d := newDeployer(t)
	misspelt := func(object *unstructured.Unstructured) *unstructured.Unstructured {
		require.NoError(t, unstructured.SetNestedField(object.Object, true, "spec", "pasued"))
		return object
	}
	d.applies(d.options(""), hook(job(sandbox.ImageHealthy), "pre-install", ""))
	elsewhere := misspelt(deployment("web", sandbox.ImageHealthy))
	elsewhere.SetNamespace(d.namespace + "-new")
	for message, bad := range map[string]manifestList{
		"Deployment " + d.namespace + "/web":     {annotated(misspelt(deployment("web", sandbox.ImageHealthy)), waveKey, "2")},
		"Deployment " + d.namespace + "-new/web": {elsewhere, d.object(`apiVersion: v1, kind: Namespace, metadata: {name: NS-new}`)},
		`unknown field "spec.pasued"`:            {hook(misspelt(job(sandbox.ImageHealthy)), "post-install", "")},
		`namespaces "nowhere" not found`:         {d.object(`apiVersion: v1, kind: Secret, metadata: {name: a, namespace: nowhere}`)},
	} {
		_, err := d.Apply(d.ctx(), append(bad, configMap("early", "")), d.options("r"))
		require.ErrorIs(t, err, apply.ErrRefused)
		require.ErrorContains(t, err, message)
		assert.Empty(t, d.leftovers(), "not even the inventory")
	}

	options := d.options("")
	options.NoCheck = true
	_, err := d.Apply(d.ctx(), manifestList{misspelt(deployment("web", sandbox.ImageHealthy)), configMap("early", "")}, options)
	require.ErrorIs(t, err, apply.ErrRefused)
	assert.Equal(t, []string{"early"}, d.leftovers())
}

func TestWhatTheRunWillCureIsCheckedAtItsTurn(t *testing.T) {
	d := newDeployer(t)
	version := func(account, memory string) manifestList {
		return manifestList{
			d.object(`apiVersion: v1, kind: Pod, metadata: {name: %[1]s, annotations: {kubeawait.io/skip: "true"}}, spec: {serviceAccountName: %[1]s,
				priorityClassName: NS, containers: [{name: a, image: a}]}`, account),
			d.object(`apiVersion: v1, kind: ServiceAccount, metadata: {name: %s}`, account),
			d.object(`apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: NS}, value: 1`),
			d.object(`apiVersion: v1, kind: LimitRange, metadata: {name: limits}, spec: {limits: [{type: Container, max: {memory: %s}}]}`, memory),
		}
	}
	d.applies(d.options(""), version("one", "1Gi")...)
	d.applies(d.options(""), version("two", "2Gi")...)
}

func TestOnlyWhatMayChangeACRDPutsOffTheCheck(t *testing.T) {
	d, writes := newDeployer(t).journalled()
	d.defines("v1: size: {type: integer}")
	d.applies(d.options("r"), configMap("early", ""))
	writes()
	misspelt, dry := annotated(d.gadgetIn("v1", "sise: 1"), waveKey, "1"), d.options("r")
	dry.DryRun = true
	chart := manifestList{misspelt, configMap("early", "changed"), hook(secret("a", "horse"), "pre-upgrade", ""), hook(job(sandbox.ImageHealthy), "pre-install", "")}
	_, err := d.Apply(d.ctx(), chart, d.options("r"))
	require.ErrorContains(t, err, "sise")
	assert.Empty(t, writes())

	report, err := d.Apply(d.ctx(), manifestList{misspelt, hook(job(sandbox.ImageHealthy), "pre-upgrade", "")}, dry)
	require.NoError(t, err)
	assert.Regexp(t, "first changes its CRD.*sise", report.Items[0].Result.Warnings)

	chart[0] = d.gadgetIn("v9", "size: 1")
	_, err = d.Apply(d.ctx(), chart, d.options("r"))
	require.ErrorIs(t, err, apply.ErrUnknownKind)
	assert.Empty(t, writes())
}

// refusalOf answers a request as the API server would with a 400.
func refusalOf(r *http.Request, message string) *http.Response {
	body := fmt.Sprintf(`{"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": 400, "message": %q}`, message)
	header := http.Header{"Content-Type": {"application/json"}}
	return &http.Response{StatusCode: http.StatusBadRequest, Header: header, Body: io.NopCloser(strings.NewReader(body)), Request: r}
}

func TestAWebhookThatRefusesDryRunsStopsNoHook(t *testing.T) {
	d := newDeployer(t).tapped(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		if !isDryRun(r) {
			return next.RoundTrip(r)
		}
		return refusalOf(r, `admission webhook "a.example.com" denied the request: dry-run requests are not supported`), nil
	})
	chart := manifestList{hook(job(sandbox.ImageHealthy), "pre-install,pre-upgrade", ""), configMap("app", "")}
	assert.Equal(t, []string{"job created", "app created"}, d.applies(d.options("r"), chart...))
	assert.Equal(t, []string{"job replaced", "app unchanged"}, d.applies(d.options("r"), chart...))

	_, err := d.Apply(d.ctx(), manifestList{annotated(configMap("app", ""), replaceKey, "always")}, d.options("r"))
	require.ErrorContains(t, err, "dry-run", "it could be lost")
	assert.NotNil(t, d.live(chart[1]))
}

func TestARefusalNamesWhatIsAboutToBePruned(t *testing.T) {
	d := newDeployer(t)
	service := func(name string, nodePort int64) *unstructured.Unstructured {
		return d.object(`apiVersion: v1, kind: Service, metadata: {name: %s}, spec: {type: NodePort, ports: [{port: 80, nodePort: %d}]}`, name, nodePort)
	}
	d.applies(d.pruning(), service("old", 30017), service("other", 30018))
	for _, renamed := range []manifestList{{service("new", 30017)}, {service("new", 30017), configMap("beside", "")}} {
		_, err := d.Apply(d.ctx(), renamed, d.pruning())
		require.ErrorContains(t, err, "; Service "+d.namespace+"/old of the release is in the way")
	}

	moved := manifestList{service("old", 30019), annotated(service("new", 30017), waveKey, "1")}
	assert.Equal(t, []string{"old updated", "new created", "other pruned"}, d.applies(d.pruning(), moved...))
}

func TestTheNamespaceIsCreatedOnRequest(t *testing.T) {
	d := newDeployer(t)
	d.namespace += "-new"
	namespace, both := d.object(`apiVersion: v1, kind: Namespace, metadata: {name: NS}`), manifestList{configMap("a", ""), secret("b", "horse")}
	options := d.pruning()
	options.CreateNamespace, options.DryRun = true, true
	assert.Equal(t, []string{"a created", "b created", d.namespace + " created"}, d.applies(options, both...))
	options.DryRun = false
	_, err := d.Apply(d.ctx(), append(both, d.object(`apiVersion: v1, kind: ConfigMap, metadata: {name: c}, dta: {}`)), options)
	require.ErrorIs(t, err, apply.ErrRefused)
	require.Nil(t, d.live(namespace))

	creating := d.tapped(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		assert.False(t, r.Method == http.MethodPatch && strings.HasSuffix(r.URL.Path, d.namespace), "it takes no right to patch")
		return next.RoundTrip(r)
	})
	assert.Equal(t, []string{"a created", "b created", d.namespace + " created"}, creating.applies(options, both...))
	assert.Equal(t, []string{"a unchanged", "b unchanged"}, d.applies(options, both...))
	assert.Equal(t, []string{"a deleted", "b deleted"}, d.actions(d.Delete(d.ctx(), nil, d.options("r"))))
	assert.Nil(t, d.live(namespace).GetDeletionTimestamp())
}
