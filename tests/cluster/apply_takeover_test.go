package cluster

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
)

// installers write an object as other tools do.
var installers = map[string]func(deployer, *unstructured.Unstructured){
	"kubectl apply": deployer.asKubectl,
	"Helm 3":        func(d deployer, object *unstructured.Unstructured) { d.createdBy("helm", d.ofHelm(object)) },
	"Helm 4":        func(d deployer, object *unstructured.Unstructured) { d.appliedBy("helm", d.ofHelm(object)) },
	"unknown":       func(d deployer, object *unstructured.Unstructured) { d.createdBy("deploy.py", object) },
	"no record": func(d deployer, object *unstructured.Unstructured) {
		d.createdBy("deploy.py", object)
		d.edit(object, "deploy.py", `{"metadata": {"managedFields": [{}]}}`)
	},
}

func (d deployer) inNamespace(object *unstructured.Unstructured) *unstructured.Unstructured {
	object = object.DeepCopy()
	object.SetNamespace(d.namespace)
	return object
}

func (d deployer) createdBy(manager string, object *unstructured.Unstructured) {
	object = d.inNamespace(object)
	_, err := resourceClient(object).Create(d.ctx(), object, metav1.CreateOptions{FieldManager: manager})
	require.NoError(d, err)
}

func (d deployer) appliedBy(manager string, object *unstructured.Unstructured) {
	object = d.inNamespace(object)
	_, err := resourceClient(object).Apply(d.ctx(), object.GetName(), object, metav1.ApplyOptions{FieldManager: manager})
	require.NoError(d, err)
}

func (d deployer) asKubectl(object *unstructured.Unstructured) {
	file, err := object.MarshalJSON()
	require.NoError(d, err)
	d.createdBy("kubectl-client-side-apply", annotated(object.DeepCopy(), corev1.LastAppliedConfigAnnotation, string(file)))
}

func (d deployer) ofHelm(object *unstructured.Unstructured) *unstructured.Unstructured {
	object = object.DeepCopy()
	object.SetAnnotations(map[string]string{"meta.helm.sh/release-name": "shop", "meta.helm.sh/release-namespace": d.namespace})
	return object
}

func (d deployer) taking() apply.Options {
	options := d.unawaited()
	options.TakeOwnership = true
	return options
}

func (d deployer) config(data string) *unstructured.Unstructured {
	return d.object(`apiVersion: v1, kind: ConfigMap, metadata: {name: app}, data: {%s}`, data)
}

// writers returns the managers of the object itself.
func (d deployer) writers(object *unstructured.Unstructured) (managers []string) {
	for _, entry := range d.live(object).GetManagedFields() {
		if entry.Subresource == "" {
			managers = append(managers, entry.Manager)
		}
	}
	slices.Sort(managers)
	return managers
}

const probed = "ports: [{containerPort: 80}], readinessProbe: {httpGet: {port: 80}}, resources: {limits: {cpu: 1000m}},"

func TestApplyTakesWhatItSetsFromClientSideKubectl(t *testing.T) {
	d := newDeployer(t)
	d.asKubectl(d.config("mode: a, legacy: x, theirs: x"))
	d.converges(d.unawaited(), d.config("mode: b, legacy: x"))
	d.converges(d.unawaited(), d.config("mode: b"))
	assert.Equal(t, `{"mode":"b","theirs":"x"}`, d.shows(d.config(""), "{.data}"))

	web := d.workload("Deployment", "", "serviceAccountName: a,", probed)
	d.asKubectl(web)
	assert.Equal(t, apply.Unchanged, d.converges(d.unawaited(), web).Action)
	d.converges(d.unawaited(), d.workload("Deployment", "strategy: {type: Recreate},", "", ""))
	assert.Empty(t, d.shows(web, "{..readinessProbe}{..ports}{..serviceAccountName}{..rollingUpdate}"), "the defaults that kubectl owned keep nothing")
}

func TestKubectlsAnnotationKeepsNoOldValueOfASecret(t *testing.T) {
	for name, data := range map[string]string{"changed": "a: rotated, b: x", "dropped": "b: x"} {
		t.Run(name, func(t *testing.T) {
			d := newDeployer(t)
			const values = `apiVersion: v1, kind: Secret, metadata: {name: app}, stringData: {%s}`
			d.asKubectl(d.object(values, "a: x, b: x, theirs: x"))
			d.converges(d.unawaited(), d.object(values, "a: x, b: x"))
			assert.Contains(t, d.live(d.object(values, "")).GetAnnotations(), corev1.LastAppliedConfigAnnotation)
			next := d.object(values, data)
			d.converges(d.unawaited(), next)
			assert.NotContains(t, d.live(next).GetAnnotations(), corev1.LastAppliedConfigAnnotation)
			assert.Equal(t, "eA==", d.shows(next, "{.data.theirs}"))
		})
	}
}

func TestApplyNamesTheFlagWhereKubectlsFieldIsInTheWay(t *testing.T) {
	d := newDeployer(t)
	d.asKubectl(d.workload("Deployment", "", "", "env: [{name: A, value: a}],"))
	web := d.workload("Deployment", "", "", "env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}],")
	assert.Regexp(t, "valueFrom.*--take-ownership removes such fields$", d.refuses(d.unawaited(), web).Error())
	d.converges(d.taking(), web)
}

func TestTakeOwnership(t *testing.T) {
	for name, install := range installers {
		t.Run(name, func(t *testing.T) {
			d := newDeployer(t)
			web := d.workload("Deployment", "", "hostNetwork: false, serviceAccountName: a,", probed)
			install(d, web)
			d.edit(web, "kubectl-rollout", `{"spec": {"template": {"metadata": {"annotations": {"kubectl.kubernetes.io/restartedAt": "then"}}}}}`)
			d.edit(web, "guard", `{"metadata": {"labels": {"guarded": "yes"}}}`)
			template := d.shows(web, "{.spec.template}")
			d.converges(d.taking(), web)
			assert.Equal(t, template, d.shows(web, "{.spec.template}"), "no pod restarts")
			assert.NotRegexp(t, "helm|last-applied", d.shows(web, "{.metadata.annotations}"))
			if name != "no record" {
				assert.Equal(t, []string{"guard", "kubeawait", "kubectl-rollout"}, d.writers(web))
			}

			// Until the old fields go, the server refuses the two handlers of the probe.
			set := d.workload("StatefulSet", "minReadySeconds: 5,", "serviceAccountName: a,", probed)
			install(d, set)
			d.converges(d.taking(), d.workload("StatefulSet", "updateStrategy: {type: OnDelete},", "", "readinessProbe: {tcpSocket: {port: 81}},"))
			assert.Equal(t, "81", d.shows(set, "{..tcpSocket.port}{..httpGet}{..ports}{..serviceAccountName}{.spec.minReadySeconds}"))

			install(d, d.config("mode: a, legacy: x"))
			d.converges(d.taking(), d.config("mode: b"))
			assert.Equal(t, `{"mode":"b"}`, d.shows(d.config(""), "{.data}"))

			once := job("app")
			install(d, once)
			d.converges(d.taking(), once)
		})
	}
}

func TestTakeOwnershipKeepsAnAutoscalersCount(t *testing.T) {
	for name, install := range installers {
		t.Run(name, func(t *testing.T) {
			d := newDeployer(t)
			install(d, d.workload("Deployment", "replicas: 2,", "", ""))
			d.writes(d.object(`apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: app},
				spec: {maxReplicas: 3, minReplicas: 1, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: app}}`))
			web := d.workload("Deployment", "", "", "")
			d.converges(d.taking(), web)
			assert.Equal(t, "2", d.shows(web, "{.spec.replicas}"))
		})
	}
}

func TestKeysThatAToolAppliedAsStringDataAreItsOwn(t *testing.T) {
	d := newDeployer(t)
	values := func(data string) *unstructured.Unstructured {
		return d.object(`apiVersion: v1, kind: Secret, metadata: {name: app}, stringData: %s`, data)
	}
	d.appliedBy("helm", values("{a: x, b: x}"))
	assert.ErrorContains(t, d.refuses(d.unawaited(), values("{a: other}")), `"helm" owns .data.a`)
	d.converges(d.unawaited(), values("{a: x}"))
	d.converges(d.unawaited(), values("null"))
	assert.Equal(t, `{"b":"eA=="}`, d.shows(values("{}"), "{.data}"))
	d.converges(d.taking(), values("{c: x}"))
	assert.Equal(t, `{"c":"eA=="}`, d.shows(values("{}"), "{.data}"))
}

func TestApplyRefusesToDropAnEmptySelectorThatAToolHolds(t *testing.T) {
	d := newDeployer(t)
	const budget = `apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: app}, spec: {%s minAvailable: 1}`
	d.appliedBy("helm", d.object(budget, "selector: {},"))
	d.applies(d.unawaited(), d.object(budget, "selector: {},"))
	assert.ErrorContains(t, d.refuses(d.unawaited(), d.object(budget, "")), `"helm" also holds .spec.selector`)
}

func TestApplyNeedsNoForceForAValueThatStays(t *testing.T) {
	d := newDeployer(t)
	const claims = "replicas: 0, volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}],"
	set := d.workload("StatefulSet", claims, "hostNetwork: false,", probed)
	d.appliedBy("helm", set)
	changed := d.workload("StatefulSet", claims, "hostNetwork: false,", strings.Replace(probed, "1000m", "2", 1))
	var refusal *apply.Error
	require.ErrorAs(t, d.refuses(d.unawaited(), changed), &refusal)
	assert.Equal(t, []apply.Conflict{{Manager: "helm", Field: `.spec.template.spec.containers[name="app"].resources.limits.cpu`}}, refusal.Conflicts)
	assert.Equal(t, apply.Unchanged, d.converges(d.unawaited(), set).Action)
}

func TestApplyRefusesToDropAFieldThatAToolHolds(t *testing.T) {
	d := newDeployer(t)
	both, one := d.config("mode: a, legacy: x"), d.config("mode: a")
	d.appliedBy("helm", both)
	d.converges(d.unawaited(), both)
	assert.Regexp(t, `"helm" also holds \.data\.legacy.*--take-ownership`, d.refuses(d.unawaited(), one).Error())
	assert.Equal(t, []string{"app: it differs in data.legacy"}, d.outdated(d.unawaited(), one))
	d.converges(d.taking(), one)
	assert.Equal(t, `{"mode":"a"}`, d.shows(one, "{.data}"))

	d.applies(d.unawaited(), both)
	d.appliedBy("sync-controller", both)
	d.converges(d.unawaited(), one)

	d.applies(d.unawaited(), both)
	d.appliedBy("sync-controller", one)
	d.appliedBy("helm", both)
	_, err := d.Write(d.ctx(), one, apply.WriteOptions{Namespace: d.namespace})
	assert.Regexp(t, `"helm" also holds \.data\.legacy.*forces conflicts`, err, "a provider has no such flag")
	_, err = d.Write(d.ctx(), one, apply.WriteOptions{Namespace: d.namespace, Force: true})
	require.NoError(t, err)
	assert.Equal(t, `{"mode":"a"}`, d.shows(one, "{.data}"))
}

func TestARefusedTakeoverLeavesTheOwners(t *testing.T) {
	d := newDeployer(t)
	d.createdBy("helm", job("app"))
	assert.ErrorContains(t, d.refuses(d.taking(), job("other")), "immutable")

	d.appliedBy("helm", d.config("mode: a, legacy: x"))
	before := d.live(d.config("")).GetManagedFields()
	refusing := d.tapped(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		if strings.Contains(r.Header.Get("Content-Type"), "apply-patch") && !r.URL.Query().Has("dryRun") {
			r = r.Clone(r.Context())
			r.URL.RawQuery = "" // an apply needs a field manager
		}
		return next.RoundTrip(r)
	})
	_, err := refusing.Apply(d.ctx(), manifestList{d.config("mode: b")}, d.taking())
	require.ErrorContains(t, err, "fieldManager")
	assert.Equal(t, before, d.live(d.config("")).GetManagedFields())
}

func TestApplyWarnsOnceOfAHelmRelease(t *testing.T) {
	d := newDeployer(t)
	all := manifestList{configMap("a", ""), configMap("b", "")}
	for _, object := range all {
		installers["Helm 4"](d, object)
	}
	warnings := func(options apply.Options) (found []string) {
		report, err := d.Apply(d.ctx(), all, options)
		require.NoError(t, err)
		for _, item := range report.Items {
			found = append(found, item.Result.Warnings...)
		}
		return found
	}
	assert.Empty(t, warnings(d.unawaited()), "there is no record")
	d.writes(d.object(`apiVersion: v1, kind: Secret, metadata: {name: sh.helm.release.v1.shop.v1, labels: {owner: helm, name: shop}}`))
	for _, options := range []apply.Options{d.unawaited(), d.taking()} {
		found := warnings(options)
		require.Len(t, found, 1)
		assert.Regexp(t, `helm uninstall would delete everything.*: kubectl -n \S+ delete secrets -l owner=helm,name=shop$`, found[0])
	}
}
