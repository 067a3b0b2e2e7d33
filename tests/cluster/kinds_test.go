package cluster

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/tests/sandbox"
	"github.com/kubeawait/kubeawait/tests/sandbox/programs"
)

func TestAwaitBuiltInKinds(t *testing.T) {
	runScenes(t, map[string]func(scene){
		"an autoscaler":                   testAutoscaler,
		"an autoscaler's floor":           testAutoscalerFloor,
		"a budget over a DaemonSet":       testBudgetThatCannotSync,
		"a FlowSchema":                    testFlowSchema,
		"a ServiceCIDR":                   testServiceCIDR,
		"an admission policy's types":     testPolicyTypeWarnings,
		"a Job that admission suspends":   testJobSuspendedByAdmission,
		"a Service with endpoints":        testServiceEndpoints,
		"a load balancer":                 testLoadBalancer,
		"a claim and its volume":          testClaimAndVolume,
		"a claim that waits for a pod":    testClaimOnFirstUse,
		"a volume that cannot be deleted": testFailedVolume,
		"a Namespace":                     testNamespaceLife,
		"a service account's token":       testAccountToken,
		"a ResourceQuota":                 testResourceQuota,
		"a PodDisruptionBudget":           testDisruptionBudget,
	})
}

func applyService(s scene, name, spec string) *unstructured.Unstructured {
	s.Helper()
	return s.apply(`apiVersion: v1, kind: Service, metadata: {namespace: NS, name: %s}, spec: {ports: [{port: 80}], %s}`, name, spec)
}

func testServiceEndpoints(s scene) {
	service := applyService(s, "web", "selector: {app: web}")
	s.creation(service).ready()
	for name, spec := range map[string]string{
		"headless": "selector: {app: web}, clusterIP: None", "manual": "", "alias": "type: ExternalName, externalName: db.example",
	} {
		s.creation(applyService(s, name, spec), await.Endpoints(true)).ready()
	}

	ifAny := await.Set("endpoints", "if-any")
	require.Equal(s, "no pod matches its selector", s.creation(service, ifAny).ready().Message)

	w := s.creation(service, await.Endpoints(true)).says("no endpoints yet")
	s.deploy(sceneApp{kind: "Deployment"}, imageGated)
	w.says("none of its endpoints is ready")
	withPods := s.creation(service, ifAny).says("none of its endpoints is ready")
	s.passProbes(1)
	w.ready()
	require.Equal(s, "it has a ready endpoint", withPods.ready().Message)
	list, err := cluster.Client.DiscoveryV1().EndpointSlices(s.namespace).List(s.ctx, metav1.ListOptions{LabelSelector: "kubernetes.io/service-name=web"})
	require.NoError(s, err)
	require.True(s, *list.Items[0].Endpoints[0].Conditions.Ready)
}

// The sandbox has no controller for load balancers, so the test gives the address.
func testLoadBalancer(s scene) {
	service := applyService(s, "web", "type: LoadBalancer")
	s.creation(service, await.Address(false)).ready()
	w := s.creation(service).says("no address yet")
	s.edit(service, "status: {loadBalancer: {ingress: [{hostname: web.example}]}}", "status")
	require.Equal(s, "web.example", s.show(w.ready().Object, "{.status.loadBalancer.ingress[0].hostname}"))
}

func applyStorageClass(s scene, mode, metadata string) {
	s.Helper()
	s.apply(`apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: NS, %s},
		provisioner: kubernetes.io/no-provisioner, volumeBindingMode: %s`, metadata, mode)
}

func applyPVC(s scene, spec string) *unstructured.Unstructured {
	s.Helper()
	return s.apply(`apiVersion: v1, kind: PersistentVolumeClaim, metadata: {namespace: NS, name: data},
		spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, %s}`, spec)
}

// applyPV is of a driver that does not exist, so nothing acts on any storage.
func applyPV(s scene, spec string) *unstructured.Unstructured {
	s.Helper()
	return s.apply(`apiVersion: v1, kind: PersistentVolume, metadata: {name: NS}, spec: {storageClassName: NS,
		accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, flexVolume: {driver: example.com/none}, %s}`, spec)
}

func testClaimAndVolume(s scene) {
	claim := applyPVC(s, "storageClassName: NS")
	w := s.creation(claim).says("storage class " + s.namespace + " does not exist")
	applyStorageClass(s, "Immediate", "")
	w.says("waiting for a volume of storage class")
	volume := applyPV(s, "")
	s.creation(volume).ready()
	require.Contains(s, []string{"Available", "Bound"}, s.live(volume, "{.status.phase}"))
	s.edit(claim, "metadata: {labels: {nudge: now}}") // or the controller looks again only after 15 s
	w.ready()
	s.has(claim, "{.status.phase} {.spec.volumeName}", "Bound "+s.namespace)

	s.remove(volume, metav1.DeletePropagationBackground)
	w = s.deletion(volume).says("kubernetes.io/pv-protection")
	s.edit(volume, "metadata: {finalizers: null}")
	w.endsAs(awaiters.Gone)
	s.untilItHas(claim, "{.status.phase}", "Lost")
	s.update(claim, applyPVC(s, "storageClassName: NS")).fails(await.ErrFailed, "lost")
}

func testClaimOnFirstUse(s scene) {
	applyStorageClass(s, "WaitForFirstConsumer", "")
	claim := applyPVC(s, "storageClassName: NS")
	require.Contains(s, s.creation(claim).ready().Message, "when a pod first uses it")
	s.has(claim, "{.status.phase}", "Pending")
}

// A default class concerns every claim, so this test is not parallel.
func TestAwaitClaimOfTheDefaultClass(t *testing.T) {
	s := newScene(t)
	claim := applyPVC(s, "")
	w := s.creation(claim).says("the cluster has no default storage class")
	applyStorageClass(s, "WaitForFirstConsumer", `annotations: {storageclass.kubernetes.io/is-default-class: "true"}`)
	require.Contains(t, w.ready().Message, "when a pod first uses it")

	s.edit(claim, "metadata: {labels: {nudge: now}}")
	s.untilItHas(claim, "{.status.phase} {.spec.storageClassName}", "Pending "+s.namespace) // the controller agrees
}

func testFailedVolume(s scene) {
	volume := applyPV(s, "persistentVolumeReclaimPolicy: Delete, claimRef: {namespace: NS, name: data, uid: long-gone}")
	s.creation(volume).fails(await.ErrFailed, "phase is Failed")
	s.has(volume, "{.status.phase}", "Failed")
}

func testNamespaceLife(s scene) {
	const manifest = "apiVersion: v1, kind: Namespace, metadata: {name: NS-own}"
	namespace := s.apply(manifest)
	s.creation(namespace).ready()
	s.has(namespace, "{.status.phase}", "Active")

	removeFinalizer := addFinalizer(s, s.apply("apiVersion: v1, kind: ConfigMap, metadata: {namespace: NS-own, name: kept}"))
	s.remove(namespace, metav1.DeletePropagationBackground)
	s.update(namespace, s.apply(manifest)).fails(await.ErrGone, "being deleted")
	w := s.deletion(namespace).says("example.com/pin")
	removeFinalizer()
	w.endsAs(awaiters.Gone)
	require.False(s, s.exists(namespace))
}

func testAccountToken(s scene) {
	secret := s.apply(`apiVersion: v1, kind: Secret, type: kubernetes.io/service-account-token,
		metadata: {namespace: NS, name: token, annotations: {kubernetes.io/service-account.name: default}}`)
	require.Empty(s, s.show(secret, "{.data.token}"))
	w := s.creation(secret)
	token := s.show(w.ready().Object, "{.data.token}")
	require.NotEmpty(s, token)
	s.has(secret, "{.data.token}", token)
	require.NotContains(s, w.transcript(), token)
}

func testResourceQuota(s scene) {
	const manifest = "apiVersion: v1, kind: ResourceQuota, metadata: {namespace: NS, name: limits}, spec: {hard: {%s}}"
	quota := s.apply(manifest, `cpu: 1000m, pods: "5"`)
	s.creation(quota).ready()
	s.has(quota, "{.status.hard}", `{"cpu":"1","pods":"5"}`)
	s.update(quota, s.apply(manifest, `cpu: "0.5"`)).ready()
	s.has(quota, "{.status.hard}", `{"cpu":"500m"}`)
}

func testDisruptionBudget(s scene) {
	const manifest = `apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {namespace: NS, name: web},
		spec: {minAvailable: %d, selector: {matchLabels: {app: web}}}`
	budget := s.apply(manifest, 1)
	s.creation(budget).ready()
	s.has(budget, "{.status.observedGeneration} {.status.currentHealthy}", "1 0")
	s.update(budget, s.apply(manifest, 2)).ready()
	s.has(budget, "{.status.observedGeneration} {.status.desiredHealthy}", "2 2")
}

func testAutoscaler(s scene) {
	autoscaler := s.apply(`apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {namespace: NS, name: web},
		spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: comes-later}}`)
	s.creation(autoscaler).ready()
	s.untilItHas(autoscaler, `{.status.conditions[?(@.type=="AbleToScale")].status}`, "False")
	for _, version := range []string{"autoscaling/v2", "autoscaling/v1"} {
		autoscaler.SetAPIVersion(version)
		result := s.read(await.RefOf(autoscaler).Object())
		require.NoError(s, result.Err())
		require.Contains(s, strings.Join(result.Warnings, "\n"), "comes-later", version)
	}
}

func testAutoscalerFloor(s scene) {
	web := s.running(sceneApp{kind: "Deployment"})
	s.creation(s.apply(`apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {namespace: NS, name: web},
		spec: {minReplicas: 3, maxReplicas: 4, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}`)).ready()
	s.has(web, "{.status.availableReplicas}", "3")
}

func testBudgetThatCannotSync(s scene) {
	s.running(sceneApp{kind: "DaemonSet"})
	budget := s.apply(`apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {namespace: NS, name: web},
		spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}`)
	result := s.creation(budget).endsAs(awaiters.Ready)
	require.False(s, result.Confirmed)
	require.Contains(s, strings.Join(result.Warnings, "\n"), "SyncFailed")
}

// The schema has no rules, so it matches no request.
func testFlowSchema(s scene) {
	const manifest = `apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: FlowSchema, metadata: {name: NS}, spec: {priorityLevelConfiguration: {name: %s}}`
	schema := s.apply(manifest, "workload-low")
	schema = s.creation(schema).ready().Object
	s.update(schema, s.apply(manifest, "NS")).says("does not exist").abandon()
}

// The range lies within the cluster's own, so it changes no Service's address.
func testServiceCIDR(s scene) {
	if version.MustParse(programs.KubernetesVersion()).LessThan(version.MajorMinor(1, 33)) {
		s.Skip("Kubernetes serves this kind from 1.33 on")
	}
	own := parseManifest(s, "apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, metadata: {name: kubernetes}")
	cidr := s.apply("apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, metadata: {name: NS}, spec: {cidrs: [%s]}", s.live(own, "{.spec.cidrs[0]}"))
	s.creation(cidr).ready()
	s.hasCondition(cidr, "Ready", "True")
}

// The policy has no binding, so it refuses nothing.
func testPolicyTypeWarnings(s scene) {
	policy := s.apply(`apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: NS}, spec: {
		matchConstraints: {resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]},
		validations: [{expression: "object.replicas > 1"}]}`)
	require.Contains(s, strings.Join(s.creation(policy).ready().Warnings, "\n"), "undefined field 'replicas'")
}

// A webhook's change has no manager, and nor has one whose entry is removed.
func testJobSuspendedByAdmission(s scene) {
	job := s.apply(`apiVersion: batch/v1, kind: Job, metadata: {namespace: NS, name: queued}, spec: {suspend: true,
		template: {spec: {restartPolicy: Never, containers: [{name: app, image: %q}]}}}`, sandbox.ImageHealthy)
	s.creation(job).endsAs(awaiters.Suspended)
	s.creation(job, await.Sent(parseManifest(s, "apiVersion: batch/v1, kind: Job, spec: {suspend: false}"))).says("by an admission webhook").abandon()

	job = s.edit(job, `metadata: {managedFields: [{manager: host, operation: Apply, apiVersion: batch/v1, fieldsType: FieldsV1,
		fieldsV1: {"f:spec": {"f:template": {"f:spec": {"f:containers": {}}}}}}]}`)
	s.creation(job).says("by an admission webhook").abandon()
	startFor(s, await.RefOf(job)).says("by an admission webhook").abandon()
	require.Error(s, s.read(await.RefOf(job).Object()).Err())
}
