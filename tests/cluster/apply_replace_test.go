package cluster

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/tests/sandbox"
)

const replaceKey = "kubeawait.io/replace"

func frozen(value string) *unstructured.Unstructured {
	object := configMap("frozen", value)
	object.Object["immutable"] = true
	return object
}

func TestAnObjectIsReplacedOnlyOnRequest(t *testing.T) {
	for name, beside := range map[string]manifestList{"alone": nil, "after the check": {secret("beside", "horse")}} {
		t.Run(name, func(t *testing.T) {
			d, writes := newDeployer(t).journalled()
			with := func(object *unstructured.Unstructured) manifestList { return append(manifestList{object}, beside...) }
			d.applies(d.options(""), with(job(sandbox.ImageHealthy))...)
			writes()
			_, err := d.Apply(d.ctx(), with(job(sandbox.ImageHealthyV2)), d.options(""))
			require.ErrorContains(t, err, replaceKey)

			invalid := annotated(job(sandbox.ImageHealthyV2), replaceKey, "always")
			require.NoError(t, unstructured.SetNestedField(invalid.Object, "Sometimes", "spec", "template", "spec", "restartPolicy"))
			for _, request := range []string{"always", "if-needed"} {
				_, err = d.Apply(d.ctx(), with(annotated(invalid, replaceKey, request)), d.options(""))
				require.ErrorContains(t, err, "Sometimes")
			}
			assert.Empty(t, writes(), "nothing is deleted for a manifest that could not be created")

			changed, dry := annotated(job(sandbox.ImageHealthyV2), replaceKey, "if-needed"), d.options("")
			dry.DryRun = true
			assert.Equal(t, "job replaced", d.applies(dry, with(changed)...)[0])
			assert.Empty(t, writes())
			assert.Equal(t, "job replaced", d.applies(d.options(""), with(changed)...)[0])
			assert.EqualValues(t, 1, d.number(changed, "succeeded"))
			assert.Equal(t, "job unchanged", d.applies(d.options(""), with(changed)...)[0])
			assert.Equal(t, "job replaced", d.applies(d.options(""), with(annotated(changed, replaceKey, "always"))...)[0])
		})
	}
}

func TestAReplacementDeletesNothingThatMustStay(t *testing.T) {
	d, writes := newDeployer(t).journalled()
	claim := func(mode string) *unstructured.Unstructured {
		return d.object(`apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, annotations: {kubeawait.io/skip: "true", %s: if-needed}},
			spec: {accessModes: [%s], resources: {requests: {storage: 1Gi}}}`, replaceKey, mode)
	}
	d.applies(d.options("r"), claim("ReadWriteOnce"), frozen("1"))
	writes()
	changed := func() *unstructured.Unstructured { return annotated(frozen("2"), replaceKey, "if-needed") }
	for why, c := range map[string]struct {
		release string
		object  *unstructured.Unstructured
	}{
		"data could be lost":        {"r", claim("ReadWriteMany")},
		"it is marked":              {"r", annotated(changed(), "helm.sh/resource-policy", "keep")},
		"it belongs to the release": {"other", changed()},
		"all that it holds":         {"r", d.object(`apiVersion: v1, kind: Namespace, metadata: {name: NS, annotations: {%s: always}}`, replaceKey)},
	} {
		_, err := d.Apply(d.ctx(), manifestList{c.object, secret("beside", "horse")}, d.options(c.release))
		require.ErrorIs(t, err, apply.ErrRefused)
		require.ErrorContains(t, err, why)
	}
	assert.Empty(t, writes())

	allowed := annotated(claim("ReadWriteMany"), "kubeawait.io/keep", "false")
	user := d.made(d.object(`apiVersion: batch/v1, kind: Job, metadata: {name: user}, spec: {suspend: true, template: {spec: {restartPolicy: Never,
		containers: [{name: a, image: a}], volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}}}`))
	_, err := d.Apply(d.ctx(), manifestList{allowed}, d.options("r"))
	require.ErrorContains(t, err, "user still needs it")
	d.actions(d.Delete(d.ctx(), manifestList{user}, d.options("")))
	assert.Equal(t, []string{"data replaced", "frozen replaced"}, d.applies(d.pruning(), allowed, changed()))
	assert.Empty(t, d.outdated(d.options("r")))
}

func TestAReplacementKnowsWhatTheOldServiceGivesBack(t *testing.T) {
	d, writes := newDeployer(t).journalled()
	service := func(name, spec, port string) *unstructured.Unstructured {
		return d.object(`apiVersion: v1, kind: Service, metadata: {name: %s, annotations: {%s: always}}, spec: {type: NodePort, %s ports: [{port: 80, %s}]}`,
			name, replaceKey, spec, port)
	}
	app := service("app", "", "nodePort: 30027")
	d.applies(d.options(""), app, service("other", "", "nodePort: 30028"))
	address := "clusterIP: " + d.shows(app, "{.spec.clusterIP}") + ","
	writes()
	for refusal, port := range map[string]string{"Bad_Name": "nodePort: 30027, name: Bad_Name", "already allocated": "nodePort: 30028"} {
		for _, request := range []string{"always", "if-needed"} {
			_, err := d.Apply(d.ctx(), manifestList{annotated(service("app", address, port), replaceKey, request)}, d.options(""))
			require.ErrorContains(t, err, refusal)
		}
	}
	unasked := service("app", "", "nodePort: 30028")
	unasked.SetAnnotations(nil)
	assert.NotContains(t, d.refuses(d.options(""), unasked).Error(), replaceKey, "that would not help")
	assert.Empty(t, writes())

	var freed atomic.Bool
	slow := d.tapped(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		if r.Method == http.MethodPatch && !isDryRun(r) && !freed.Swap(true) {
			return refusalOf(r, "provided IP is already allocated"), nil
		}
		return next.RoundTrip(r)
	})
	assert.Equal(t, []string{"app replaced"}, slow.applies(d.options(""), service("app", address, "nodePort: 30027")))
}

func TestAReplacementMustFitTheQuota(t *testing.T) {
	d, writes := newDeployer(t).journalled()
	pod := func(memory string) *unstructured.Unstructured {
		return d.object(`apiVersion: v1, kind: Pod, metadata: {name: app, annotations: {%s: if-needed}},
			spec: {nodeSelector: {pool: none}, containers: [{name: a, image: a, resources: {requests: {memory: %s}}}]}`, replaceKey, memory)
	}
	d.applies(d.options(""), d.object(`apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {pods: 1, count/pods: 1, requests.memory: 3Gi}}`))
	d.applies(d.unawaited(), pod("1Gi"))
	writes()
	_, err := d.Apply(d.ctx(), manifestList{pod("4Gi")}, d.unawaited())
	require.ErrorContains(t, err, "exceeded quota")
	assert.Empty(t, writes())
	assert.Equal(t, []string{"app replaced"}, d.applies(d.unawaited(), pod("3Gi")))
}

func TestAReplacementTakesNoDataAlong(t *testing.T) {
	for why, c := range map[string]struct{ dependent, keep string }{
		"so data could be lost": {dependent: `kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}`},
		"and it is marked":      {dependent: `kind: Secret, metadata: {name: data, annotations: {helm.sh/resource-policy: keep}}`, keep: "false"},
	} {
		t.Run(why, func(t *testing.T) {
			d := newDeployer(t)
			d.defines("v1: size: {type: integer}")
			database := annotated(d.gadgetIn("v1", "size: 1"), replaceKey, "always")
			if c.keep != "" {
				annotated(database, "kubeawait.io/keep", c.keep)
			}
			d.applies(d.unawaited(), database)
			data := d.madeBeneath(d.live(database), d.object("apiVersion: v1, %s", c.dependent))
			require.ErrorContains(t, d.refuses(d.unawaited(), database), why)

			d.edit(data, "a-person", `{"metadata": {"annotations": {"kubeawait.io/keep": "false"}}}`)
			assert.Equal(t, []string{"app replaced"}, d.applies(d.unawaited(), database))
		})
	}
}

func TestAReleaseReplacesNothingThatItFinds(t *testing.T) {
	d := newDeployer(t)
	d.createdBy("kubectl-create", d.config("theirs: x"))
	ours, options := annotated(d.config("ours: x"), replaceKey, "always"), d.options("r")
	require.ErrorContains(t, d.refuses(options, ours), "someone else created it; --take-ownership")
	options.TakeOwnership = true
	assert.Equal(t, []string{"app replaced"}, d.applies(options, ours))
	assert.Equal(t, []string{"app replaced"}, d.applies(d.options("r"), ours))
}

func TestAJobIsReplacedOnlyOnceItsControllerHasStartedIt(t *testing.T) {
	const unstartedReads = 3
	d, again := newDeployer(t), annotated(job(sandbox.ImageHealthy), replaceKey, "always")
	d.applies(d.options(""), again)
	var reads atomic.Int32
	lagging := d.tapped(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		if r.Method == http.MethodDelete {
			assert.Greater(t, int(reads.Load()), unstartedReads)
		}
		response, err := next.RoundTrip(r)
		if err == nil && r.Method == http.MethodGet && strings.HasSuffix(r.URL.Path, "/jobs/job") && reads.Add(1) <= unstartedReads {
			body, _ := io.ReadAll(response.Body)
			assert.NoError(t, response.Body.Close())
			response.Body = io.NopCloser(bytes.NewReader(bytes.ReplaceAll(body, []byte(`"startTime"`), []byte(`"otherTime"`))))
		}
		return response, err
	})
	assert.Equal(t, []string{"job replaced"}, lagging.applies(d.options(""), again))
}

func TestAJobThatItsTTLRemoved(t *testing.T) {
	for image, want := range map[string]error{sandbox.ImageHealthy: nil, sandbox.ImageJobFails: await.ErrFailed} {
		t.Run(image, func(t *testing.T) {
			d := newDeployer(t)
			expiring := func(image string) manifestList {
				object := job(image)
				require.NoError(t, unstructured.SetNestedField(object.Object, int64(0), "spec", "ttlSecondsAfterFinished"))
				return manifestList{object}
			}
			_, err := d.Apply(d.ctx(), expiring(image), d.options("r"))
			require.ErrorIs(t, err, want)
			d.actions(d.Wait(d.ctx(), expiring(image), apply.Options{Namespace: d.namespace, Until: apply.UntilGone}))
			for _, manifests := range []manifestList{nil, expiring(image)} {
				report, err := d.Status(d.ctx(), manifests, d.options("r"))
				require.ErrorIs(t, err, want)
				assert.False(t, report.Items[0].Outdated)
				assert.Contains(t, report.Items[0].Result.Message, "during the last apply", "events expire, and the inventory does not")
			}
			_, err = d.Status(d.ctx(), expiring(sandbox.ImageHealthyV2), d.options("r"))
			require.ErrorIs(t, err, apply.ErrOutdated, "another manifest has never run")
		})
	}
}
