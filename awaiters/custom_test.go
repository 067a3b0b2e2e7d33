package awaiters

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// customConditions writes a status from conditions such as "Ready=False, reason: Why".
func customConditions(conditions ...string) string {
	var entries []string
	for _, c := range conditions {
		conditionType, rest, _ := strings.Cut(c, "=")
		value, fields, _ := strings.Cut(rest, ",")
		entries = append(entries, `{type: `+conditionType+`, status: "`+value+`", `+fields+`}`)
	}
	return `status: {conditions: [` + strings.Join(entries, ", ") + `]}`
}

func customCases() []kindCase {
	const (
		second  = `metadata: {generation: 2}, `
		early   = `, lastTransitionTime: "2029-01-01T00:00:00Z"`
		late    = `, lastTransitionTime: "2029-06-01T00:00:00Z"`
		old     = `, observedGeneration: 1`
		current = `, observedGeneration: 2`
		moment  = 2 * time.Second
	)
	is := customConditions
	return []kindCase{
		{name: "suspended", object: `spec: {suspend: true}`, rule: "suspended", state: Suspended, warning: "spec.suspend"},
		{name: "suspended, and told to wait", object: `spec: {paused: true}`, settings: Settings{WaitSuspended: true}, rule: "suspended", state: Progressing},
		{name: "suspended by someone else", object: `spec: {paused: true}`, written: `spec: {}`, rule: "suspended", state: Progressing, message: "someone else"},

		{name: "stalled", object: is("Ready=False", "Stalled=True, message: no such zone"), rule: "stalled", state: Failed, message: "no such zone"},
		{name: "stalled on the old spec", object: second + is("Stalled=True"+old), rule: "conditions", state: Unobserved},
		{name: "stalled beside an old Ready", object: second + is("Stalled=True", "Ready=False"+old), rule: "ready", state: Unobserved},
		{name: "no longer stalled", object: second + is("Stalled=True"+old, "Ready=True"+current), rule: "ready", state: Ready},
		{name: "reconciling", object: is("Ready=True", "Reconciling=True"), rule: "reconciling", state: Progressing},
		{name: "retrying", object: is("Ready=False, message: no route", "Reconciling=True"), rule: "reconciling", state: Progressing, message: "no route"},

		{name: "ready", object: is("Ready=True", "Active=False", "Degraded=False"), rule: "ready", state: Ready},
		{name: "not ready", object: is("Available=True", "Ready=False, message: no quota"), rule: "ready", state: Progressing, message: "no quota"},
		{name: "readiness unknown", object: is("Ready=Unknown"), rule: "ready", state: Progressing},
		{name: "ready on the old spec", object: second + is("Ready=True"+old), rule: "ready", state: Unobserved},
		{name: "generation as a string", object: second + is(`Ready=True, observedGeneration: "1"`), rule: "ready", state: Unobserved},
		{name: "generation as a hash", object: second + is("Ready=True, observedGeneration: a1f"), rule: "ready", state: Ready, warning: "a1f"},
		{name: "generations mean nothing without a subresource", object: second + is("Ready=True"+old), noSubresource: true, update: true, rule: "ready", state: Ready},
		{name: "ready but not synced", object: is("Ready=True", "Synced=False"), rule: "ready", state: Progressing, message: "but Synced=False"},
		{name: "ready, synced on the old spec", object: second + is("Ready=True", "Synced=True"+old), rule: "ready", state: Unobserved},
		{name: "degraded since it was ready", object: is("Ready=True"+early, "Degraded=True"+late), rule: "ready", state: Progressing},
		{name: "ready since it failed", object: is("Ready=True"+late, "Failed=True"+early), rule: "ready", state: Ready},
		{name: "ready but unhealthy", object: is("Ready=True", "Healthy=False"), rule: "ready", state: Progressing, message: "but Healthy=False"},
		{name: "ready, with health checks off", object: is("Ready=True", "Healthy=False, reason: ChecksDisabled"), rule: "ready", state: Ready},
		{name: "busy since it was ready", object: is("Ready=True"+early, "ScalingUp=True"+late), rule: "ready", state: Progressing, message: "but ScalingUp=True"},
		{name: "ready since it was busy", object: is("Ready=True"+late, "Initializing=True"+early), rule: "ready", state: Ready},
		{name: "ready and done progressing", object: is("Ready=True", "Progressing=True, reason: NewReplicaSetAvailable"), rule: "ready", state: Ready},
		{name: "a phase has moved on from Ready", object: `status: {phase: Updating, conditions: [{type: Ready, status: "True"}]}`, rule: "ready", state: Progressing, message: "Ready=True, but status.phase"},
		{name: "a current Ready outranks a phase", object: second + `status: {phase: Pending, conditions: [{type: Ready, status: "True"` + current + `}]}`, rule: "ready", state: Ready, unconfirmed: true, warning: "but status.phase"},
		{name: "ready, with a failed part", object: `status: {checks: [{phase: failure}], conditions: [{type: Ready, status: "True"}]}`, rule: "ready", state: Ready, unconfirmed: true, warning: "status.checks[0].phase"},
		{name: "ready outranks a doubtful phase", object: `status: {health: yellow, conditions: [{type: Ready, status: "True"}]}`, rule: "ready", state: Ready},
		{name: "conditions as a map of booleans", object: `status: {conditions: {Ready: true}}`, rule: "ready", state: Ready},

		{name: "available", object: is("Available=True", "Progressing=True, reason: NewReplicaSetAvailable"), rule: "conditions", state: Ready},
		{name: "available but rolling", object: is("Available=True", "Progressing=True, reason: Updating"), rule: "conditions", state: Progressing},
		{name: "available but given up", object: is("Available=True", "Progressing=False, reason: ProgressDeadlineExceeded"), rule: "conditions", state: Progressing},
		{name: "a guess never fails", object: is("Failed=True"), rule: "conditions", state: Progressing},
		{name: "a part is not ready", object: is("Available=True", "DatabaseReady=False"), rule: "conditions", state: Progressing, message: "DatabaseReady"},
		{name: "not ready, said as True", object: is("NotReady=True"), rule: "conditions", state: Progressing},
		{name: "harmless False", object: is("Healthy=True", "UpgradeAvailable=False", "Paused=False", "Error=False, reason: NoError"), rule: "conditions", state: Ready},
		{name: "available on the old spec", object: second + is("Available=True"+old), rule: "conditions", state: Unobserved},
		{name: "a parent refuses", object: `status: {ancestors: [{conditions: [{type: Accepted, status: "True"}]}, {conditions: [{type: Accepted, status: "False"}]}]}`, rule: "conditions", state: Progressing},
		{name: "a busy reason left in place", object: is("Available=True", "Progressing=False, reason: ConfigurationProgressing"), rule: "conditions", state: Ready},
		{name: "a feature is off", object: is("Available=True", "BackupReady=False, reason: NotRequired"), rule: "conditions", state: Ready},
		{name: "the whole is off", object: is("Available=False, reason: Disabled"), rule: "conditions", state: Progressing},
		{name: "an unknown type with a bad reason", object: is("Active=False, reason: FlavorNotFound"), rule: "conditions", state: Progressing, message: "FlavorNotFound"},
		{name: "an outcome outranks such a reason", object: is("Available=True", "DNSManaged=False, reason: UnsupportedPlatform"), rule: "conditions", state: Ready},
		{name: "a step never needed", object: `status: {phase: Completed, conditions: [{type: CleanupCompleted, status: Unknown}]}`, rule: "phase", state: Ready},

		{name: "a step just taken", object: is("Synced=True"), rule: "steps", state: Progressing},
		{name: "no other step followed", object: is("Synced=True"), waited: moment, rule: "steps", state: Ready},
		{name: "a step taken long ago", object: is("Synced=True" + early), rule: "steps", state: Ready},

		{name: "good phase", object: `status: {phase: Running}`, rule: "phase", state: Ready},
		{name: "bad phase", object: `status: {state: CONFIG_ERROR, message: no licence}`, rule: "phase", state: Progressing, message: "no licence"},
		{name: "phases disagree", object: `status: {phase: Ready, health: red}`, rule: "phase", state: Progressing},
		{name: "a phase outranks Available", object: `status: {phase: Upgrading, conditions: [{type: Available, status: "True"}]}`, rule: "phase", state: Progressing},
		{name: "a nested phase", object: `status: {jobState: {state: FAILED}}`, rule: "phase", state: Progressing, message: "status.jobState.state"},
		{name: "the last operation has failed", object: `status: {phase: Bound, lastOperationStatus: Failed}`, rule: "phase", state: Progressing},
		{name: "the whole outranks a doubtful part", object: `status: {phase: Running, disks: [{state: Unknown}]}`, rule: "phase", state: Ready},
		{name: "a part's success proves nothing", object: `status: {volume: {state: Bound}}`, rule: "no-signal", state: Progressing},
		{name: "a failed phase", object: `status: {phase: Failed, message: no such size}`, rule: "phase", state: Progressing, message: "no such size"},
		{name: "a phase explained by a condition", object: `status: {phase: Pending, conditions: [{type: Ready, status: "False", message: no quota}]}`, rule: "ready", state: Progressing, message: "no quota"},

		{name: "flag set", object: `status: {ready: true}`, rule: "flag", state: Ready},
		{name: "flag clear", object: `status: {phase: Running, ready: "false"}`, rule: "flag", state: Progressing},
		{name: "sync flag set", object: `status: {applied: true}`, rule: "flag", state: Ready},
		{name: "flags that prove nothing", object: `status: {valid: true, active: false, backupReady: false, failed: false}`, rule: "no-signal", state: Progressing},
		{name: "failure flag", object: `status: {failed: true}`, rule: "flag", state: Progressing},

		{name: "all replicas", object: `spec: {replicas: 3}, status: {replicas: 3, readyReplicas: "3"}`, rule: "replicas", state: Ready},
		{name: "too few replicas", object: `spec: {replicas: 3}, status: {phase: Running, readyReplicas: 2}`, rule: "replicas", state: Progressing, message: "2 of 3"},
		{name: "old replicas", object: `spec: {replicas: 3}, status: {replicas: 4, readyReplicas: 4, updatedReplicas: 3}`, rule: "replicas", state: Progressing},
		{name: "a partition", object: `spec: {replicas: 3, updateStrategy: {partition: 2}}, status: {replicas: 3, readyReplicas: 3, updatedReplicas: 1}`, rule: "replicas", state: Ready},
		{name: "too few nodes", object: `status: {expectedNodes: 2, availableNodes: 1}`, rule: "replicas", state: Progressing},
		{name: "not all up to date", object: `spec: {replicas: 3}, status: {readyReplicas: 3, upToDateReplicas: 1}`, rule: "replicas", state: Progressing, message: "upToDateReplicas"},
		{name: "a pool in use", object: `status: {totalAddresses: 9, availableAddresses: 1}`, rule: "no-signal", state: Progressing},
		{name: "zeros prove nothing", object: `status: {replicas: 0, readyReplicas: 0}`, rule: "no-signal", state: Progressing},

		{name: "error", object: `status: {phase: Running, error: {message: disk full}}`, rule: "error", state: Progressing, message: "disk full"},
		{name: "a part lags", object: `status: {shards: [{state: Ready}, {state: Pending}]}`, rule: "phase", state: Progressing, message: "status.shards[1].state"},
		{name: "one part cannot outvote another", object: `status: {powerStatus: OK, setup: {state: inspecting}}`, rule: "phase", state: Progressing, message: "status.setup.state"},
		{name: "no errors", object: `status: {errors: [], source: {errors: "0", syncError: ""}}`, rule: "no-signal", state: Progressing},
		{name: "a phase outranks a list of errors", object: `status: {phase: Completed, errors: [once it failed]}`, rule: "phase", state: Ready},
		{name: "history is no part", object: `status: {history: [{state: Failed}]}`, age: time.Hour, rule: "no-signal", state: Ready, unconfirmed: true, warning: "wait-for"},

		{name: "silent and young", age: 5 * time.Second, waited: 9 * time.Second, rule: "no-signal", state: Progressing},
		{name: "silent for 15 s", age: 5 * time.Second, waited: 10 * time.Second, rule: "no-signal", state: Ready, unconfirmed: true, warning: "wait-for"},
		{name: "created in our future", age: -time.Hour, waited: 15 * time.Second, rule: "no-signal", state: Ready, unconfirmed: true, warning: "wait-for"},
		{name: "an unknown word", object: `status: {phase: Frobnicating}`, age: time.Hour, rule: "no-signal", state: Ready, unconfirmed: true, warning: "wait-for"},
		{name: "unknown conditions on the old spec", object: second + is("Frobbed=True"+old), age: time.Hour, rule: "no-signal", state: Unobserved},
		{name: "a kind that reports", reports: ReportsStatus, age: time.Hour, rule: "no-signal", state: Progressing, message: "is its operator running?"},
		{name: "an empty list is no status", object: `status: {conditions: []}`, reports: ReportsStatus, age: time.Hour, rule: "no-signal", state: Progressing},
		{name: "it has reported all that it has", object: `status: {users: 0}`, reports: ReportsConditions, age: time.Hour, rule: "no-signal", state: Ready, unconfirmed: true, warning: "wait-for"},
		{name: "a kind that stays silent", reports: ReportsNothing, rule: "no-signal", state: Ready, unconfirmed: true, warning: "older objects"},
		{name: "Ready is yet to come", object: is("Synced=True" + early), reports: ReportsReadiness, age: time.Hour, rule: "steps", state: Progressing, message: "no Ready condition"},
		{name: "the promised phase is an unknown word", object: `status: {phase: Up}`, reports: ReportsReadiness, age: time.Hour, rule: "no-signal", state: Ready, unconfirmed: true, warning: "wait-for"},
		{name: "an early condition", object: is("Launched=True"), reports: ReportsConditions, age: time.Hour, rule: "no-signal", state: Progressing},
		{name: "an early condition, with no promise", object: is("Launched=True"), age: time.Hour, rule: "no-signal", state: Ready, unconfirmed: true, warning: "wait-for"},
		{name: "an early condition beside a phase", object: `status: {state: attached, conditions: [{type: Scheduled, status: "True"}]}`, reports: ReportsConditions, age: time.Hour, rule: "no-signal", state: Ready, unconfirmed: true, warning: "wait-for"},
		{name: "a result not reached", object: is("Published=False"), reports: ReportsConditions, age: time.Hour, rule: "no-signal", state: Progressing},
		{name: "a result reached", object: is("Launched=True", "Published=True"), reports: ReportsConditions, age: time.Hour, rule: "no-signal", state: Ready, unconfirmed: true, warning: "wait-for"},
		{name: "only what is not so", object: is("Paused=False", "Degraded=False"), reports: ReportsConditions, age: time.Hour, rule: "no-signal", state: Ready, unconfirmed: true, warning: "wait-for"},
		{name: "no subresource, but a promise", noSubresource: true, reports: ReportsStatus, rule: "no-signal", state: Progressing},
		{name: "no subresource", noSubresource: true, rule: "no-signal", state: Ready, unconfirmed: true},

		{name: "new spec, old status", object: second + is("Ready=True"), update: true, rule: "ready", state: Progressing, warning: "observedGeneration"},
		{name: "new spec, a moment later", object: second + is("Ready=True"), update: true, waited: moment, rule: "ready", state: Ready, unconfirmed: true, warning: "observedGeneration"},
		{name: "new spec, old failure", object: second + is("Stalled=True"), update: true, rule: "stalled", state: Progressing},
		{name: "new spec, lasting failure", object: second + is("Stalled=True"), update: true, waited: moment, rule: "stalled", state: Failed},
		{name: "new spec, observed", object: second + is("Ready=True"+current), update: true, rule: "ready", state: Ready},
		{name: "new spec, another condition lags", object: second + is("Ready=True", "Frobbed=True"+old), update: true, rule: "ready", state: Progressing, warning: "observedGeneration"},
		{name: "same spec", object: second + is("Ready=True"), previous: second, update: true, rule: "ready", state: Ready},
		{name: "a read needs no new status", object: second + is("Ready=True"), read: true, rule: "ready", state: Ready},
	}
}

func TestConventions(t *testing.T) { runKindCases(t, "example.com/v1", "Widget", customCases()) }

func TestSilenceInAReadGoesByAge(t *testing.T) {
	for age, held := range map[time.Duration]bool{14 * time.Second: true, 15 * time.Second: false} {
		s := kindCase{age: age}.snapshot(t, "example.com/v1", "Widget")
		pending := slices.ContainsFunc(byConvention(s, creating).Holds, func(h Hold) bool { return !h.Since.IsZero() && s.Now.Sub(h.Since) < h.For })
		assert.Equal(t, held, pending, age)
	}
}

// FuzzAnyStatus gives objects of any shape to the rules that read them untyped.
func FuzzAnyStatus(f *testing.F) {
	for _, c := range customCases() {
		f.Add("{" + c.object + "}")
	}
	for _, seed := range []string{
		`{status: null}`, `{status: [1]}`, `{status: {conditions: null}}`, `{status: {conditions: [null, 1, [], {type: {}}]}}`,
		`{spec: {paused: [], replicas: 1e99, names: {a: []}, parentRefs: [null]}, status: {parents: [1], "": "", ready: {}}}`,
	} {
		f.Add(seed)
	}
	widget := schema.GroupVersionKind{Group: "example.com", Kind: "Widget"}
	registry := Default()
	f.Fuzz(func(t *testing.T, text string) {
		u := &unstructured.Unstructured{}
		if yaml.Unmarshal([]byte(text), &u.Object) != nil {
			return
		}
		s := Snapshot{Live: u, Written: u, Previous: u, Settings: Settings{Endpoints: true}}
		for _, hook := range []Hook{registry.Lookup(widget).Update, service().Update, crdEstablished, gatewayProgrammed, routeAccepted, secretFilled,
			autoscaler().Read, budget().Update, flowSchema().Update, certificateIssued, policyTypeChecked, targetEvicted} {
			require.NotEmpty(t, hook(s).State)
		}
		v := byConvention(s, creating)
		require.Equal(t, v, byConvention(s, creating), "the verdict must not depend on the order of a map")
		require.NotEmpty(t, v.Message)
		require.Equal(t, v.Rule == "stalled", v.State == Failed, "a guess must never fail")
	})
}
