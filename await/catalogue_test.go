package await_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/await/awaittest"
	"github.com/kubeawait/kubeawait/awaiters"
)

func certificate(edits ...func(object)) object {
	return plain("cert-manager.io/v1", "Certificate", "tls", edits...)
}

const issuingFailed = `lastFailureTime: "2026-01-01T00:00:00Z", conditions: [{type: Ready, status: "False", observedGeneration: 1},
	{type: Issuing, status: "False", reason: Failed, message: the order is invalid, observedGeneration: 1}]`

func TestATerminalStateFailsAtOnce(t *testing.T) {
	stage(t, func(sc scene) {
		written := sc.Write(certificate())
		wait, never := sc.start(sc.client.Creation, written), sc.start(sc.client.Creation, written, await.NoFailFast())
		sc.until(time.Minute)
		sc.report(written, issuingFailed)
		require.Equal(sc.t, "Issuing=False (Failed): the order is invalid", wait.endsWith(await.ErrFailed, time.Minute).Message)
		require.Equal(sc.t, "cert-manager/Certificate", wait.result.Rule)
		never.ends(await.ErrTimeout, timeout)
	})
}

func TestAKindThatNeverReportsPassesAtOnce(t *testing.T) {
	stage(t, func(sc scene) {
		written := sc.Write(plain("monitoring.coreos.com/v1", "ServiceMonitor", "web"))
		require.Empty(sc.t, sc.start(sc.client.Creation, written, await.OnlyConfirmed()).succeeds(0).Warnings)
	})
}

func mustParseRules(t *testing.T, text string) await.Option {
	rules, err := awaiters.ParseRules("ours.yaml", []byte(strings.ReplaceAll(text, "\n\t", "\n ")))
	require.NoError(t, err)
	return await.UseRules(rules)
}

func TestWhichRuleJudges(t *testing.T) {
	saved := certificate(set(fromYAML(issuingFailed), "status"))
	hosts, without, fallback := awaiters.Default(), awaiters.Default(), awaiters.Default()
	hosts.Register(saved.GroupVersionKind(), awaiters.Awaiter{Creation: func(awaiters.Snapshot) awaiters.Verdict {
		return awaiters.Verdict{State: awaiters.Ready, Rule: "the host's"}
	}})
	without.DisableCatalogue()
	fallback.SetFallback(awaiters.Stored())
	file := mustParseRules(t, "- {group: cert-manager.io, kind: Certificate, ready-when: has(status.lastFailureTime)}")
	later := mustParseRules(t, "- {group: '*.io', kind: '*', ready-when: 'false'}")
	for _, c := range []struct {
		rule    string
		state   awaiters.State
		options []await.Option
	}{
		{"cert-manager/Certificate", awaiters.Failed, nil},
		{"ready", awaiters.Progressing, []await.Option{await.UseRegistry(without)}},
		{"stored", awaiters.Ready, []await.Option{await.UseRegistry(fallback)}},
		{"the host's", awaiters.Ready, []await.Option{await.UseRegistry(hosts)}},
		{"ours.yaml/Certificate", awaiters.Ready, []await.Option{file}},
		{"ours.yaml/Certificate", awaiters.Ready, []await.Option{file, await.UseRegistry(hosts)}},
		{"ours.yaml/Certificate", awaiters.Progressing, []await.Option{file, later}},
		{"wait-for", awaiters.Ready, []await.Option{later, await.WaitFor("condition=Ready=False")}},
	} {
		result, err := await.Judge(saved, c.options...)
		require.NoError(t, err)
		require.Equal(t, c.rule, result.Rule)
		require.Equal(t, c.state, result.State, c.rule)
	}
}

func TestTheKeysOfARule(t *testing.T) {
	const widgets = "- group: example.com\n\t kind: Widget\n\t "
	for _, c := range []struct {
		name, rule, status string
		reason             error
		at                 time.Duration
		says               string
	}{
		{"no status", "ready-when: '!has(status.error)'", "", await.ErrTimeout, timeout, "is its operator running?"},
		{"no status is read", "ready-when: spec.size == 2", "", nil, 0, ""},
		{"only a pause", "paused-when: spec.size == 0", "", nil, 15 * s, ""},
		{"may not report", "may-not-report: true", "", nil, 2 * s, ""},
		{"but has", "may-not-report: true", `conditions: [{type: Accepted, status: "False"}]`, await.ErrTimeout, timeout, "Accepted=False"},
		{"only a failure", "fail-when: status.size < 0", "observedGeneration: 2, " + isReady, nil, 0, ""},
		{"that comes", "fail-when: status.size < 0", "observedGeneration: 2, size: -1, " + isReady, await.ErrFailed, 0, "status.size is -1"},
		{"stuck", "stuck-when: condition=Odd\n\t stuck-for: 30s\n\t message: [status.none, status.why]",
			`observedGeneration: 2, why: no quota, conditions: [{type: Odd, status: "True"}]`, await.ErrFailed, 30 * s, "no quota"},
		{"a hash", "ready-when: condition=Ready\n\t current-when: status.hash.startsWith('2-')", "hash: 2-a, observedGeneration: 1, " + isReady, nil, 0, ""},
		{"an old hash", "ready-when: condition=Ready\n\t current-when: status.hash.startsWith('2-')", "hash: 1-a, " + isReady, await.ErrTimeout, timeout, "earlier spec"},
		{"a child's generation", "ready-when: condition=Ready\n\t ignore-generation: true", "observedGeneration: 1, " + isReady, nil, 0, ""},
		{"time for a rollout", "ready-when: condition=Ready\n\t ready-after: 8s", "observedGeneration: 2, " + isReady, nil, 8 * s, ""},
		{"another object", "ready-when: condition=Ready\n\t also: {resource: v1/configmaps, name: status.map, ready-when: self.data.done == 'yes'}",
			"observedGeneration: 2, map: out, " + isReady, nil, 20 * s, ""},
		{"that fails", "ready-when: condition=Ready\n\t also: {resource: v1/configmaps, name: status.map, ready-when: 'false', fail-when: has(self.data.done)}",
			"observedGeneration: 2, map: out, " + isReady, await.ErrFailed, 20 * s, `configmaps/out: data.done is "yes"`},
		{"that need not exist", "ready-when: condition=Ready\n\t also: {resource: v1/configmaps, name: status.map, if-present: true, ready-when: 'false'}",
			"observedGeneration: 2, map: none, " + isReady, nil, 0, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			stage(t, func(sc scene) {
				previous, written := sc.change(sc.Write(widgetNamed("one")), "size: 2")
				if c.status != "" {
					sc.report(written, c.status)
				}
				sc.After(20*s, func() { sc.Put(plain("v1", "ConfigMap", "out", set("yes", "data", "done"))) })
				wait := sc.start(sc.client.Update, written, await.Previous(previous), mustParseRules(sc.t, widgets+c.rule))
				if c.reason == nil {
					wait.succeeds(c.at)
				} else {
					require.Contains(sc.t, wait.endsWith(c.reason, c.at).Message, c.says)
				}
			})
		})
	}
}

func TestAnOldErrorOfAKindThatMayNotReportDoesNotBlockItsFix(t *testing.T) {
	stage(t, func(sc scene) {
		broken := sc.report(sc.Write(widgetNamed("one")), `conditions: [{type: SpecError, status: "True"}]`)
		rules := mustParseRules(sc.t, "- {group: example.com, kind: Widget, may-not-report: true, fail-when: condition=SpecError}")
		sc.start(sc.client.Creation, broken, rules).ends(await.ErrFailed, 0)
		previous, written := sc.change(broken, "size: 2")
		result := sc.start(sc.client.Update, written, await.Previous(previous), rules).succeeds(15 * s)
		require.False(sc.t, result.Confirmed)
		require.Contains(sc.t, result.Warnings, "before this change it reported SpecError=True")
	})
}

func TestAGenerationThatMayLagDoesNotBlockTheUsersCondition(t *testing.T) {
	stage(t, func(sc scene) {
		_, written := sc.change(sc.Write(widgetNamed("one")), "size: 2")
		sc.until(s)
		sc.report(written, "observedGeneration: 1, state: up")
		rules := mustParseRules(sc.t, "- {group: example.com, kind: Widget, ignore-generation: true, ready-when: condition=Ready}")
		sc.startFor(written, rules, await.WaitFor("jsonpath={.status.state}=up")).succeeds(s)
	})
}

func TestTheOutcomeOfWorkThatIsDeletedCounts(t *testing.T) {
	for _, finalizer := range []bool{false, true} {
		stage(t, func(sc scene) {
			written := sc.Write(plain("argoproj.io/v1alpha1", "Workflow", "build"))
			wait := sc.start(sc.client.Creation, written, await.NoFailFast())
			sc.report(written, "phase: Failed, message: step 2 has failed")
			if finalizer {
				sc.Edit(written, markDeleted(sc.now(), "example.com/pin"))
			} else {
				sc.Remove(written)
			}
			require.Contains(sc.t, wait.endsWith(await.ErrFailed, 0).Message, "step 2 has failed")
		})
	}
}

func TestARuleDoesNotHideThatAJobHasEnded(t *testing.T) {
	stage(t, func(sc scene) {
		job := sc.Write(manifest("Job", "migrate", "app:1"))
		wait := sc.start(sc.client.Creation, job, mustParseRules(sc.t, "- {group: batch, kind: Job, ready-when: status.succeeded > 0}"))
		sc.report(job, `conditions: [{type: Failed, status: "True", message: too many tries}]`)
		require.Contains(sc.t, wait.endsWith(await.ErrFailed, 0).Message, "too many tries")
	})
}

func TestAnotherObjectMustBeThereAndCurrent(t *testing.T) {
	stage(t, func(sc scene) {
		sc.forbid(func(r awaittest.Request) bool { return r.Resource == "jobs" && r.Verb != "get" })
		written := sc.report(sc.Write(widgetNamed("one")), "job: init")
		wait := sc.start(sc.client.Creation, written, mustParseRules(sc.t,
			"- {group: example.com, kind: Widget, ready-when: has(status.job), also: {resource: batch/v1/jobs, name: status.job, ready-when: condition=Ready}}"))
		sc.until(30 * s)
		require.Contains(sc.t, wait.waiting().Message, "jobs/init has not been seen")
		_, job := sc.change(sc.report(sc.Write(plain("batch/v1", "Job", "init")), "observedGeneration: 0"), "size: 2")
		sc.report(job, "observedGeneration: 1, "+isReady)
		sc.until(time.Minute)
		require.Contains(sc.t, wait.waiting().Message, "generation 2, observed 1")
		sc.report(job, "observedGeneration: 2, "+isReady)
		<-wait.done
		require.True(sc.t, wait.result.Confirmed)
	})
}

func TestAWorkloadFromBeforeTheChangeIsGivenTime(t *testing.T) {
	for _, updated := range []bool{false, true} {
		stage(t, func(sc scene) {
			created := sc.Write(widgetNamed("one"))
			sc.healthy(manifest("StatefulSet", "one", "app:1", func(u object) { sc.managedBy(u, "spec") }))
			sc.until(time.Minute)
			previous, written := sc.change(created, "image: 2")
			sc.report(written, "observedGeneration: 2, "+isReady) // before it has touched the StatefulSet
			wait := sc.start(sc.client.Update, written, await.Previous(previous), mustParseRules(sc.t,
				"- {group: example.com, kind: Widget, ready-when: condition=Ready, also: {resource: apps/v1/statefulsets, name: metadata.name}}"))
			if !updated {
				wait.succeeds(75 * s)
				return
			}
			sc.until(70 * s)
			_, r := sc.rollOut(manifest("StatefulSet", "one", "app:2", func(u object) { sc.managedBy(u, "spec") }))
			sc.until(100 * s)
			sc.complete(r)
			wait.succeeds(100 * s)
		})
	}
}

func TestWhoPausedItByAnnotation(t *testing.T) {
	stage(t, func(sc scene) {
		bucket := func(edits ...func(object)) object {
			return plain("s3.aws.upbound.io/v1beta1", "Bucket", "logs", edits...)
		}
		paused := bucket(annotate("crossplane.io/paused", "true"))
		written := sc.Write(paused)
		require.Equal(sc.t, awaiters.Suspended, sc.start(sc.client.Creation, written, await.Sent(paused)).succeeds(0).State)

		wait := sc.start(sc.client.Creation, written, await.Sent(bucket()))
		require.Contains(sc.t, wait.waiting().Message, "someone else paused it")
		sc.until(time.Minute)
		sc.report(sc.Write(bucket()), `conditions: [{type: Ready, status: "True"}, {type: Synced, status: "True"}]`)
		wait.succeeds(time.Minute)
	})
}
