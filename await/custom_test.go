package await_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/await/awaittest"
	"github.com/kubeawait/kubeawait/awaiters"
)

const isReady = `conditions: [{type: Ready, status: "True"}]`

func fromYAML(text string) (content fields) {
	if err := yaml.Unmarshal([]byte("{"+text+"}"), &content); err != nil {
		panic(err)
	}
	return content
}

func widgetNamed(name string, edits ...func(object)) object {
	return plain("example.com/v1", "Widget", name, edits...)
}

func withSpec(text string) func(object) { return set(fromYAML(text), "spec") }

// managedBy records, as the API server does, that a manager has just written the spec or the status.
func (sc scene) managedBy(u object, section string) {
	entries, _, _ := unstructured.NestedSlice(u.Object, "metadata", "managedFields")
	entry := fields{"manager": section, "time": sc.now().UTC().Format(time.RFC3339), "fieldsV1": fields{"f:" + section: fields{"f:any": fields{}}}}
	set(append(entries, entry), "metadata", "managedFields")(u)
}

// report writes a status, given in YAML without its braces.
func (sc scene) report(u object, text string) object {
	return sc.Edit(u, func(u object) {
		u.Object["status"] = fromYAML(text)
		sc.managedBy(u, "status")
	})
}

// change writes a spec, and returns the object before and after.
func (sc scene) change(u object, spec string) (previous, written object) {
	return sc.Get(u), sc.Edit(u, func(u object) {
		withSpec(spec)(u)
		sc.managedBy(u, "spec")
	})
}

func (sc scene) defineWidgets(version string) {
	sc.Put(plain("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.example.com", func(u object) { u.SetNamespace("") },
		withSpec("versions: [{name: v1, subresources: {status: {}}, "+version+"}]")))
}

func TestAKindThatIsKnownToReportIsAwaited(t *testing.T) {
	declaring := func(field string) func(scene) {
		return func(sc scene) {
			sc.defineWidgets("schema: {openAPIV3Schema: {properties: {status: {properties: {" + field + ": {}}}}}}")
		}
	}
	for evidence, arrange := range map[string]func(scene){
		"a printer column":   func(sc scene) { sc.defineWidgets("additionalPrinterColumns: [{jsonPath: .status.address}]") },
		"conditions":         declaring("conditions"),
		"a phase":            declaring("phase"),
		"observedGeneration": declaring("observedGeneration"),
		"a sibling": func(sc scene) {
			sc.report(sc.Write(widgetNamed("other", set("far", "metadata", "namespace"))), "id: 1")
		},
		"a sibling, under a narrow role": func(sc scene) {
			sc.report(sc.Write(widgetNamed("other")), "id: 1")
			sc.forbid(func(r awaittest.Request) bool { return r.Namespace == "" })
		},
	} {
		t.Run(evidence, func(t *testing.T) {
			stage(t, func(sc scene) {
				arrange(sc)
				written := sc.Write(widgetNamed("one"))
				patient, hasty := sc.start(sc.client.Creation, written), sc.start(sc.client.Creation, written, await.Timeout(time.Minute))
				failure := hasty.endsWith(await.ErrTimeout, time.Minute)
				require.Contains(sc.t, failure.Error(), "is its operator running?")
				require.Contains(sc.t, failure.Try, "kubeawait.io/skip")
				read, err := sc.client.Read(sc.t.Context(), written)
				require.NoError(sc.t, err)
				require.ErrorIs(sc.t, read.Err(), await.ErrNotReady)

				sc.until(5 * time.Minute)
				sc.report(written, isReady)
				require.True(sc.t, patient.succeeds(5*time.Minute).Confirmed)
			})
		})
	}
}

func TestSilenceWithNoEvidencePassesAfter15Seconds(t *testing.T) {
	stage(t, func(sc scene) {
		sc.defineWidgets("additionalPrinterColumns: [{jsonPath: .spec.size}], schema: {openAPIV3Schema: {properties: {status: {properties: {id: {}}}}}}")
		var waits []*pending
		for i := range 30 { // as young as each other
			waits = append(waits, sc.start(sc.client.Creation, sc.Write(widgetNamed(fmt.Sprint("w", i)))))
		}
		for _, wait := range waits {
			require.False(sc.t, wait.succeeds(15*s).Confirmed)
		}
		samples := 0
		for _, r := range sc.Requests() {
			if r.Resource == "widgets" && r.Namespace == "" {
				samples++
			}
		}
		require.Equal(sc.t, 1, samples)
	})
}

func TestSilenceOfOlderObjectsPassesAtOnce(t *testing.T) {
	stage(t, func(sc scene) {
		sc.Write(widgetNamed("older"))
		sc.until(time.Hour)
		result := sc.start(sc.client.Creation, sc.Write(widgetNamed("one"))).succeeds(time.Hour)
		require.False(sc.t, result.Confirmed)

		sc.defineWidgets("additionalPrinterColumns: [{jsonPath: .status.address}]") // a promise outweighs it
		sc.until(2 * time.Hour)
		sc.start(sc.client.Creation, sc.Write(widgetNamed("two"))).ends(await.ErrTimeout, 2*time.Hour+timeout)
	})
}

func TestABusyOperatorShowsThatItsKindReports(t *testing.T) {
	stage(t, func(sc scene) {
		first, last := sc.Write(widgetNamed("first")), sc.Write(widgetNamed("last"))
		early, late := sc.start(sc.client.Creation, first), sc.start(sc.client.Creation, last)
		sc.until(3 * s)
		sc.report(first, isReady)
		early.succeeds(3 * s)
		sc.until(40 * s)
		sc.report(last, "id: 7") // and its Ready condition is yet to come
		sc.until(90 * s)
		sc.report(last, isReady)
		late.succeeds(90 * s)
	})
}

func TestAPartialStatusStartsTheGraceAgain(t *testing.T) {
	stage(t, func(sc scene) {
		sc.defineWidgets("additionalPrinterColumns: [{jsonPath: .status.id}]")
		written := sc.Write(widgetNamed("one"))
		wait := sc.start(sc.client.Creation, written)
		sc.until(40 * s)
		sc.report(written, "id: 7")
		require.False(sc.t, wait.succeeds(55*s).Confirmed)
	})
}

func TestAFailedPhaseMustLast(t *testing.T) {
	stage(t, func(sc scene) {
		written := sc.Write(widgetNamed("one"))
		wait, quick := sc.start(sc.client.Creation, written), sc.start(sc.client.Creation, written, await.FailAfter(5*s))
		never := sc.start(sc.client.Creation, written, await.NoFailFast())
		sc.report(written, "phase: Failed, message: no such size")
		quick.ends(await.ErrFailed, 5*s)
		sc.until(50 * s)
		sc.report(written, "phase: Pending")
		sc.until(55 * s)
		sc.report(written, "phase: Failed, message: no such size")
		require.Contains(sc.t, wait.endsWith(await.ErrFailed, 115*s).Message, "no such size")
		read, _ := sc.client.Read(sc.t.Context(), written)
		require.ErrorIs(sc.t, read.Err(), await.ErrFailed)
		never.ends(await.ErrTimeout, timeout)
	})
}

func TestWhatNeverFailsEarly(t *testing.T) {
	for name, status := range map[string]string{
		"an error that is retried":         `observedGeneration: 2, conditions: [{type: Ready, status: "False", reason: ReconcileError, message: the cause}]`,
		"a failure of the last generation": `observedGeneration: 1, phase: Failed, message: the cause`,
		"a generation set only on success": `observedGeneration: 1, conditions: [{type: Ready, status: "False", message: the cause, observedGeneration: 2}]`,
	} {
		t.Run(name, func(t *testing.T) {
			stage(t, func(sc scene) {
				previous, written := sc.change(sc.Write(widgetNamed("one")), "size: 2")
				sc.report(written, status)
				require.Contains(sc.t, sc.start(sc.client.Update, written, await.Previous(previous)).endsWith(await.ErrTimeout, timeout).Message, "the cause")
			})
		})
	}
}

// oldStatusWaits are the ways to await a change that was made at 1 min.
func oldStatusWaits(sc scene, previous, written object) map[string]*pending {
	own := await.WaitFor("condition=Ready")
	return map[string]*pending{
		"update":                 sc.start(sc.client.Update, written, await.Previous(previous)),
		"update, no Previous":    sc.start(sc.client.Update, written),
		"update, with wait-for":  sc.start(sc.client.Update, written, await.Previous(previous), own),
		"by name":                sc.startFor(written),
		"by name, with wait-for": sc.startFor(written, own),
	}
}

func TestAnOldStatusIsNeverConfirmed(t *testing.T) {
	for _, reacts := range []bool{false, true} {
		stage(t, func(sc scene) {
			created := sc.report(sc.Write(widgetNamed("one")), isReady)
			sc.until(time.Minute)
			previous, written := sc.change(created, "size: 2")
			waits, end := oldStatusWaits(sc, previous, written), 75*s
			strict := sc.start(sc.client.Update, written, await.WaitFor("condition=Ready"), await.OnlyConfirmed())
			sc.start(sc.client.Update, written, await.ReadyWhen("spec.size == 2")).succeeds(62 * s) // this reads no status
			if reacts {
				end = 70 * s
				sc.until(end)
				sc.report(written, "size: 2, "+isReady)
				strict.succeeds(end)
			}
			for name, wait := range waits {
				result := wait.succeeds(end)
				require.Equal(sc.t, reacts, result.Confirmed, name)
				require.Equal(sc.t, reacts, len(result.Warnings) == 0, name)
				require.Empty(sc.t, result.Object.GetManagedFields())
			}

			sc.until(5 * time.Minute) // later, there is nothing left to wait for
			require.Equal(sc.t, reacts, sc.startFor(written).succeeds(5*time.Minute).Confirmed)
			if !reacts {
				strict.ends(await.ErrTimeout, time.Minute+timeout)
			}
		})
	}
}

func TestAWriteThatLeavesTheSpecAloneCostsNothing(t *testing.T) {
	stage(t, func(sc scene) {
		_, changed := sc.change(sc.Write(widgetNamed("one")), "size: 2")
		sc.until(s)
		sc.report(changed, isReady)
		sc.until(time.Minute)
		previous, written := sc.change(changed, "size: 2") // its manager's time moves, as for a new label
		require.True(sc.t, sc.start(sc.client.Update, written, await.Previous(previous)).succeeds(time.Minute).Confirmed)
	})
}

func TestAnOldFailureIsNotThatOfTheChange(t *testing.T) {
	stage(t, func(sc scene) {
		created := sc.report(sc.Write(widgetNamed("one")), "phase: Failed")
		previous, written := sc.change(created, "size: 2") // within the same second
		wait := sc.start(sc.client.Update, written, await.Previous(previous))
		own := sc.start(sc.client.Update, written, await.Previous(previous), await.FailWhen("status.phase == 'Failed'"))
		own.ends(await.ErrFailed, 15*s)
		sc.until(5 * time.Minute)
		require.Contains(sc.t, wait.waiting().Message, "older than its spec")
		sc.report(written, "phase: Running")
		wait.succeeds(5 * time.Minute)
	})
}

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
		require.False(sc.t, sc.start(sc.client.Update, written, await.Previous(previous), rules).succeeds(15*s).Confirmed)
	})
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
