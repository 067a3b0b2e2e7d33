package awaiters

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kubeawait/kubeawait/internal/resources"
)

// kindCreated is when the objects of these tests were created.
var kindCreated = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// kindCase is an object in YAML, and the verdict that it should get.
type kindCase struct {
	name string
	// object lacks its type and outer braces. By default its generation is 1.
	object string
	// written defaults to object, and previous and sent to unknown.
	written, previous, sent string
	update, read            bool
	settings                Settings
	noSubresource           bool
	reports                 Reporting
	related                 map[schema.GroupVersionResource]Related
	// age is the object's when the wait began, and waited the time since.
	age, waited time.Duration

	// state is Progressing for a Ready that is still held.
	state       State
	unconfirmed bool
	rule        string
	// message and warning are parts of the text. An empty warning means none.
	message, warning string
}

func kindObject(t testing.TB, apiVersion, kind, body string) *unstructured.Unstructured {
	t.Helper()
	u := &unstructured.Unstructured{Object: map[string]any{}}
	require.NoError(t, yaml.Unmarshal([]byte("{"+body+"}"), &u.Object))
	u.SetAPIVersion(apiVersion)
	u.SetKind(kind)
	u.SetNamespace("shop")
	u.SetName("it")
	u.SetUID("uid")
	u.SetGeneration(max(u.GetGeneration(), 1))
	u.SetCreationTimestamp(metav1.NewTime(kindCreated))
	return u
}

func (c kindCase) snapshot(t testing.TB, apiVersion, kind string) Snapshot {
	s := Snapshot{
		Live:     kindObject(t, apiVersion, kind, c.object),
		Written:  kindObject(t, apiVersion, kind, cmp.Or(c.written, c.object)),
		Settings: c.settings, NoStatusSubresource: c.noSubresource, Reports: c.reports, Related: c.related,
		Began: kindCreated.Add(c.age), Now: kindCreated.Add(c.age + c.waited), ClusterNow: kindCreated.Add(c.age + c.waited),
		Timed: func(Hold) (time.Duration, bool) { return c.waited, true },
	}
	if c.previous != "" {
		s.Previous = kindObject(t, apiVersion, kind, c.previous)
	}
	if c.sent != "" {
		s.Sent = kindObject(t, apiVersion, kind, c.sent)
	}
	return s
}

func runKindCases(t *testing.T, apiVersion, kind string, cases []kindCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			s := c.snapshot(t, apiVersion, kind)
			awaiter := Default().Lookup(s.Live.GroupVersionKind())
			hook := awaiter.Creation
			if c.update {
				hook = awaiter.Update
			} else if c.read {
				hook = awaiter.Read
			}
			before := s.Live.DeepCopy()
			v := hook(s)
			for _, h := range v.Holds {
				if v.State == Ready && h.Message != "" && !s.Lasted(h) {
					v.State, v.Message, v.Unconfirmed = Progressing, h.Message, false
				}
			}
			assert.Equal(t, c.state, v.State, v.Message)
			assert.Equal(t, c.unconfirmed, v.Unconfirmed, "unconfirmed")
			assert.Equal(t, c.rule, v.Rule)
			assert.Contains(t, v.Message, c.message)
			if c.warning == "" {
				assert.Empty(t, v.Warnings)
			}
			assert.Contains(t, strings.Join(v.Warnings, "\n"), c.warning)
			assert.Equal(t, before, s.Live, "the rule modified the object")
		})
	}
}

// kindRelated lists objects, each in YAML, as the engine hands them to a rule.
func kindRelated(t *testing.T, resource schema.GroupVersionResource, objects ...string) map[schema.GroupVersionResource]Related {
	list := Related{Synced: true}
	for _, object := range objects {
		u := &unstructured.Unstructured{}
		require.NoError(t, yaml.Unmarshal([]byte("{"+object+"}"), &u.Object))
		list.Objects = append(list.Objects, resources.Typed(resource, u))
	}
	return map[schema.GroupVersionResource]Related{resource: list}
}

func kindSelections(s Snapshot, resource schema.GroupVersionResource) (all []Selection) {
	for _, relation := range Default().Lookup(s.Live.GroupVersionKind()).Related {
		if relation.Resource == resource {
			all = append(all, relation.Select(s)...)
		}
	}
	return all
}

func TestNamespaceRule(t *testing.T) {
	runKindCases(t, "v1", "Namespace", []kindCase{
		{name: "active", object: `status: {phase: Active}`, state: Ready},
		{name: "terminating", object: `status: {phase: Terminating}`, state: Failed},
		{name: "no status", state: Progressing},
	})
}

func TestCRDRule(t *testing.T) {
	const (
		names       = `spec: {names: {kind: Widget, plural: widgets, shortNames: [w]}}, `
		accepted    = `acceptedNames: {kind: Widget, plural: widgets, shortNames: [w], singular: widget}`
		established = `conditions: [{type: NamesAccepted, status: "True"}, {type: Established, status: "True"}]`
		conflict    = `metadata: {generation: 2}, status: {conditions: [{type: NamesAccepted, status: "False", message: w is in use}, {type: Established, status: "True"}]}`
	)
	runKindCases(t, "apiextensions.k8s.io/v1", "CustomResourceDefinition", []kindCase{
		{name: "established", object: names + `status: {` + accepted + `, ` + established + `}`, state: Ready},
		{name: "just written", object: names + `status: {conditions: null}`, state: Progressing},
		{name: "installing", object: `status: {conditions: [{type: NamesAccepted, status: "True"}, {type: Established, status: "False"}]}`, state: Progressing, message: "Established=False"},
		{name: "a new short name", object: names + `status: {acceptedNames: {kind: Widget, plural: widgets}, ` + established + `}`, state: Progressing, message: "new names"},
		{name: "conflict", object: conflict, state: Failed, message: "w is in use"},
		{name: "conflict that the update may end", object: conflict, update: true, state: Progressing},
		{name: "conflict that outlasts the update", object: conflict, update: true, waited: 2 * time.Second, state: Failed},
	})
}

func TestAPIServiceRule(t *testing.T) {
	const available = `spec: {service: {name: new}}, status: {conditions: [{type: Available, status: "True"}]}`
	runKindCases(t, "apiregistration.k8s.io/v1", "APIService", []kindCase{
		{name: "available", object: available, state: Ready},
		{name: "unchanged", object: available, previous: available, update: true, state: Ready},
		{name: "changed, at first", object: available, previous: `spec: {}`, update: true, state: Progressing},
		{name: "changed", object: available, previous: `spec: {}`, update: true, waited: 2 * time.Second, state: Ready, unconfirmed: true, warning: oldStatusWarning},
		{name: "available since the change", object: available, written: `status: {conditions: [{type: Available, status: "False"}]}`, update: true, state: Ready},
		{name: "no backend", object: `status: {conditions: [{type: Available, status: "False", reason: MissingEndpoints}]}`, state: Progressing, message: "MissingEndpoints"},
		{name: "no status", state: Progressing},
	})
}

func TestSecretRule(t *testing.T) {
	const token = `type: kubernetes.io/service-account-token, metadata: {annotations: {kubernetes.io/service-account.name: robot}}`
	runKindCases(t, "v1", "Secret", []kindCase{
		{name: "opaque", object: `type: Opaque`, state: Ready},
		{name: "token to come", object: token, state: Progressing, message: "robot"},
		{name: "token issued", object: token + `, data: {token: c2VjcmV0}`, state: Ready},
	})
}

func TestQuotaRule(t *testing.T) {
	runKindCases(t, "v1", "ResourceQuota", []kindCase{
		{name: "equal as quantities", object: `spec: {hard: {cpu: 1000m, memory: 1Gi}}, status: {hard: {cpu: "1", memory: 1024Mi}}`, state: Ready},
		{name: "changed", object: `spec: {hard: {cpu: "2"}}, status: {hard: {cpu: "1"}}`, state: Progressing, message: "2 on cpu"},
		{name: "a new limit of zero", object: `spec: {hard: {pods: "0"}}`, state: Progressing},
		{name: "removed", object: `status: {hard: {cpu: "1"}}`, state: Progressing, message: "not yet lifted"},
		{name: "no limits", state: Ready},
	})
}

func TestBudgetRule(t *testing.T) {
	const failed = `metadata: {generation: 2}, status: {conditions: [{type: DisruptionAllowed, status: "False", reason: SyncFailed, message: no scale}]}`
	runKindCases(t, "policy/v1", "PodDisruptionBudget", []kindCase{
		{name: "never to be observed", object: failed, state: Ready, unconfirmed: true, rule: "sync-failed", warning: "no scale"},
		{name: "an update may end that", object: failed, update: true, state: Progressing, rule: "sync-failed", warning: "no scale"},
		{name: "observed, with no pods", object: `status: {observedGeneration: 1, currentHealthy: 0, desiredHealthy: 2}`, state: Ready},
		{name: "just written", object: `status: {currentHealthy: 0}`, state: Unobserved},
	})
}

func TestAutoscalerRule(t *testing.T) {
	const noMetrics = `status: {conditions: [{type: AbleToScale, status: "True"}, {type: ScalingActive, status: "False", message: no metrics}]}`
	runKindCases(t, "autoscaling/v2", "HorizontalPodAutoscaler", []kindCase{
		{name: "creation", object: noMetrics, state: Ready},
		{name: "read", object: noMetrics, read: true, state: Ready, warning: "no metrics"},
		{name: "read, all well", object: `status: {conditions: [{type: ScalingLimited, status: "False"}]}`, read: true, state: Ready},
	})
	runKindCases(t, "autoscaling/v1", "HorizontalPodAutoscaler", []kindCase{{
		name: "v1", read: true, state: Ready, warning: "AbleToScale=False",
		object: `metadata: {annotations: {autoscaling.alpha.kubernetes.io/conditions: '[{"type":"AbleToScale","status":"False"}]'}}`,
	}})
}

func withCondition(conditionType, state string) string {
	return `status: {conditions: [{type: ` + conditionType + `, status: "` + state + `", message: because}]}`
}

func TestKindsThatGoByOneCondition(t *testing.T) {
	for _, kind := range []struct{ apiVersion, name, success, failures string }{
		{"v1", "Node", "Ready", ""},
		{"networking.k8s.io/v1", "ServiceCIDR", "Ready", ""},
		{"certificates.k8s.io/v1beta1", "PodCertificateRequest", "Issued", "Denied Failed"},
		{"storagemigration.k8s.io/v1", "StorageVersionMigration", "Succeeded", "Failed"},
		{"resource.k8s.io/v1alpha3", "ResourcePoolStatusRequest", "Complete", "Failed"},
		{"lifecycle.k8s.io/v1alpha1", "EvictionRequest", "TargetEvicted", "Failed"},
		{"lifecycle.k8s.io/v1alpha1", "Eviction", "TargetEvicted", "Failed"},
	} {
		cases := []kindCase{
			{name: "no status", waited: time.Hour, state: Progressing},
			{name: "not yet", object: withCondition(kind.success, "False"), state: Progressing, message: "because"},
			{name: "done", object: withCondition(kind.success, "True"), state: Ready},
		}
		for _, failure := range strings.Fields(kind.failures) {
			cases = append(cases, kindCase{name: failure, object: withCondition(failure, "True"), state: Failed, message: "because"})
		}
		t.Run(kind.name, func(t *testing.T) { runKindCases(t, kind.apiVersion, kind.name, cases) })
	}
	runKindCases(t, "lifecycle.k8s.io/v1alpha1", "EvictionRequest", []kindCase{
		{name: "withdrawn", object: `spec: {intent: Withdrawn}, ` + withCondition("Failed", "True"), state: Ready},
	})
}

func TestCertificateSigningRequestRule(t *testing.T) {
	runKindCases(t, "certificates.k8s.io/v1", "CertificateSigningRequest", []kindCase{
		{name: "new", state: Progressing, message: "not yet approved"},
		{name: "no one approves it", waited: 15 * time.Second, state: Ready, unconfirmed: true, warning: "approves"},
		{name: "approved", object: withCondition("Approved", "True"), waited: time.Hour, state: Progressing, message: "not yet issued"},
		{name: "issued", object: `status: {certificate: Y2VydA==}`, state: Ready},
		{name: "denied", object: withCondition("Denied", "True"), state: Failed, message: "because"},
		{name: "the signer failed", object: `status: {conditions: [{type: Approved, status: "True"}, {type: Failed, status: "True"}]}`, state: Failed},
	})
}

func TestFlowSchemaRule(t *testing.T) {
	const level = `metadata: {generation: 2}, spec: {priorityLevelConfiguration: {name: low}}, `
	inUse, dangling := level+withCondition("Dangling", "False"), level+withCondition("Dangling", "True")
	runKindCases(t, "flowcontrol.apiserver.k8s.io/v1", "FlowSchema", []kindCase{
		{name: "in use", object: inUse, state: Ready},
		{name: "new", state: Progressing},
		{name: "no condition comes", waited: 15 * time.Second, state: Ready, unconfirmed: true, warning: "has not said"},
		{name: "its level may come", object: dangling, state: Progressing, message: "low does not exist"},
		{name: "its level did not come", object: dangling, waited: 15 * time.Second, state: Ready, unconfirmed: true, warning: "ignores"},
		{name: "the condition of the previous level", object: inUse, previous: `spec: {}`, update: true, state: Progressing},
		{name: "the same level", object: inUse, previous: `spec: {priorityLevelConfiguration: {name: low}}`, update: true, state: Ready},
	})
}

func TestValidatingAdmissionPolicyRule(t *testing.T) {
	const mistyped = `status: {observedGeneration: 1, typeChecking: {expressionWarnings: [{fieldRef: "spec.validations[0].expression", warning: undefined field}]}}`
	runKindCases(t, "admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", []kindCase{
		{name: "new", state: Progressing},
		{name: "no check comes", waited: 15 * time.Second, state: Ready, unconfirmed: true, warning: "type-checked"},
		{name: "checked", object: `status: {observedGeneration: 1, typeChecking: {}}`, state: Ready},
		{name: "type warnings", object: mistyped, state: Ready, warning: "spec.validations[0].expression: undefined field"},
	})
}

func TestOtherBuiltInKindsAreStored(t *testing.T) {
	runKindCases(t, "v1", "ConfigMap", []kindCase{{name: "creation", state: Ready, message: "stored"}})
	runKindCases(t, "batch/v1", "CronJob", []kindCase{{name: "update", object: `metadata: {generation: 2}`, update: true, state: Ready, message: "stored"}})
}
