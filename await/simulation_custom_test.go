package await_test

import (
	"time"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/await/internal/play"
	"github.com/kubeawait/kubeawait/awaiters"
)

// widgetStatus is what an operator says: a phase, or conditions.
type widgetStatus struct{ phase, ready, reason, stalled string }

var (
	widgetReady    = widgetStatus{ready: "True", reason: "Reconciled"}
	widgetStarting = widgetStatus{ready: "False", reason: "Creating"}
	widgetRetrying = widgetStatus{ready: "False", reason: "ReconcileError"}
	widgetStalled  = widgetStatus{ready: "False", reason: "InvalidSpec", stalled: "True"}
	widgetFailed   = widgetStatus{phase: "Failed"}
)

const noGeneration = "names no generation"

var customStories = append([]story{
	{name: "good", tell: func(a *actor) { a.reconciles(); a.succeeds(a.says(a.turn(), widgetReady)) }},
	{name: slowStart, tell: func(a *actor) { a.reconciles(); a.succeeds(a.says(a.turn()+slowBy, widgetReady)) }},
	{name: "never ready", tell: func(a *actor) { a.says(a.observed(), widgetRetrying); a.timesOut() }},
	// The CRD or the old status shows that a status is to come.
	{name: "busy operator", needs: func(p plot) bool { return p.Kind == "Widget" || p.Existed && !p.Recreated }, tell: func(a *actor) {
		a.succeeds(a.says(a.turn()+slowBy, widgetReady))
	}},
	{name: "error that is retried", tell: func(a *actor) {
		a.says(a.observed(), widgetRetrying)
		a.succeeds(a.says(a.turn()+slowBy, widgetReady))
	}},
	{name: noGeneration, needs: func(p plot) bool { return p.Previous }, tell: func(a *actor) {
		a.reconciles()
		a.succeeds(a.says(a.turn(), widgetReady))
		a.takes = 15 * s // if the change of its status was missed, the status is as it was
	}},
	{name: "changed again", tell: func(a *actor) {
		a.reconciles()
		a.at(a.turn(), func() { a.Write(a.manifest(3)); a.operate(a.written, widgetReady) }) // of the written generation
		a.reads(a.turn(), awaiters.Unobserved)
		a.succeeds(a.at(a.turn()+5*s, func() { a.operate(a.Get(a.written), widgetReady) }))
	}},
	{name: "stalls", tell: func(a *actor) { a.reconciles(); a.fails(a.says(a.turn(), widgetStalled)) }},
	{name: "failed phase", tell: func(a *actor) {
		a.reconciles()
		failed := a.says(a.turn(), widgetFailed)
		a.reason, a.from, a.takes = await.ErrFailed, failed+60*s, 60*s
		a.reads(failed, awaiters.Progressing, awaiters.Failed)
	}},
	{name: "failed phase that heals", tell: func(a *actor) {
		a.reads(a.says(a.observed(), widgetFailed), awaiters.Progressing, awaiters.Failed)
		a.succeeds(a.says(a.turn()+44*s, widgetReady))
	}},
	{name: "its pod crashes", needs: func(p plot) bool { return !p.Existed && p.Probed }, tell: func(a *actor) {
		start := a.at(a.reconciles(), func() {
			pod := manifest("Pod", a.Name+"-0", "app:1", dependentOf(a.written))
			pod.SetNamespace(a.Namespace)
			a.rollout = play.New(a, a.Put(pod))
		})
		for i, d := range restartTimes {
			a.crashes(start+d, 2*s, i+1)
		}
		a.reason, a.from, a.takes, a.curable = await.ErrFailed, start+45*s, 55*s+longestRetry, true
		a.reads(start+restartTimes[2], awaiters.Progressing, awaiters.Failed)
	}},
}, removalStories(func(a *actor) { a.reconciles() })...)

// defineKind makes the cluster serve the plot's kind.
func (a *actor) defineKind() {
	a.Serve(a.manifest(0))
	if a.Kind == "Widget" {
		a.Put(widgetDefinition)
	}
}

var widgetDefinition = plain("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.example.com", func(u object) { u.SetNamespace("") },
	withSpec(`versions: [{name: v1, subresources: {status: {}}, additionalPrinterColumns: [{jsonPath: '.status.conditions[?(@.type=="Ready")].status'}]}]`))

func (a *actor) reconciles() time.Duration { return a.says(a.observed(), widgetStarting) }

func (a *actor) says(at time.Duration, status widgetStatus) time.Duration {
	a.reads(at, awaiters.Progressing)
	return a.at(at, func() { a.operate(a.written, status) })
}

// operate writes a status that describes the generation of u.
func (a *actor) operate(u object, says widgetStatus) object {
	var conditions []any
	status := fields{}
	add := func(kind, value string) {
		c := fields{"type": kind, "status": value, "reason": says.reason, "lastTransitionTime": a.now().UTC().Format(time.RFC3339)}
		if a.InCondition && a.Story != noGeneration {
			c["observedGeneration"] = u.GetGeneration()
		}
		conditions = append(conditions, c)
		status["conditions"] = conditions
	}
	if says.phase != "" {
		status["phase"] = says.phase
	} else {
		add("Ready", says.ready)
	}
	if says.stalled != "" {
		add("Stalled", says.stalled)
	}
	if (!a.InCondition || says.phase != "") && a.Story != noGeneration {
		status["observedGeneration"] = u.GetGeneration()
	}
	return a.Edit(u, set(status, "status"))
}
