package await_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

const ms = time.Millisecond

// history is all that happens to one Client. The truth follows from it alone.
//
// Its times are multiples of 100 ms. Controllers and faults act a few milliseconds
// after those, so that the order of a call and a change is never left to chance.
type history struct {
	Plots   []plot
	Faults  []fault
	Lag     map[string]time.Duration // of the watches, by resource
	Ahead   time.Duration            // the host's clock, of the cluster's
	Patient bool
	Crowded bool // idle waits keep the first plot's kind on a wide watch, which is older than the write
}

// plot is what happens to one object, and the call that asks about it.
type plot struct {
	Hook            hookName
	Kind, Story     string
	Namespace, Name string

	Written  time.Duration // when it is written, or its deletion is requested
	Late     time.Duration // how much later the call begins; For may begin earlier
	Observed time.Duration // how long after the write its controller sees that
	Turn     time.Duration // how much later still the story turns
	Cancel   time.Duration // how long the caller stays, if not zero

	Existed     bool // there was an earlier object of this name
	Recreated   bool // that was deleted, so the write made a new one
	WasBroken   bool // it had failed
	Previous    bool // the caller has it at hand
	Probed      bool // the pods have a readiness probe
	InCondition bool // the operator puts observedGeneration in its conditions
}

type hookName string

const (
	onCreation hookName = "Creation"
	onUpdate   hookName = "Update"
	onRead     hookName = "Read"
	onDelete   hookName = "Delete"
	onFor      hookName = "For"
)

var (
	simulatedHooks = []hookName{onCreation, onCreation, onCreation, onUpdate, onUpdate, onUpdate, onRead, onRead, onDelete, onFor}
	// A Widget's CRD promises a Ready condition. Nothing is known of a Gadget.
	simulatedKinds = []string{"Deployment", "StatefulSet", "DaemonSet", "Job", "Widget", "Gadget"}
)

func isCustom(kind string) bool     { return kind == "Widget" || kind == "Gadget" }
func resourceOf(kind string) string { return strings.ToLower(kind) + "s" }

func (h history) String() string {
	text := fmt.Sprintf("  clock ahead by %s, patient %t, crowded %t, lag %v", h.Ahead, h.Patient, h.Crowded, h.Lag)
	for _, p := range h.Plots {
		text += fmt.Sprintf("\n  %+v", p)
	}
	for _, f := range h.Faults {
		text += fmt.Sprintf("\n  %+v", f)
	}
	return text
}

// dice makes the choices of one seed.
type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, seed*0x9e3779b97f4a7c15))} }

func (d dice) percent(n int) bool { return d.IntN(100) < n }

// upTo favours short times, where most races are.
func (d dice) upTo(most time.Duration) time.Duration {
	if d.percent(25) {
		most = min(most, s)
	}
	return time.Duration(d.IntN(int(most/(100*ms))+1)) * 100 * ms
}

func oneOf[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

func drawHistory(seed uint64) history {
	d := newDice(seed)
	h := history{Patient: d.percent(60), Crowded: d.percent(8), Lag: map[string]time.Duration{}}
	if d.percent(50) {
		h.Ahead = oneOf(d, 3*time.Minute, 20*time.Minute, time.Hour, 26*time.Hour) * oneOf[time.Duration](d, 1, -1)
	}
	h.Plots = d.plots(h.Patient)

	streams := []string{"pods", "replicasets", "events"}
	for _, p := range h.Plots {
		if !slices.Contains(streams, resourceOf(p.Kind)) {
			streams = append(streams, resourceOf(p.Kind))
		}
	}
	if d.percent(70) {
		for _, stream := range streams {
			h.Lag[stream] = d.upTo(4 * s)
		}
	}
	for range d.IntN(4) {
		h.Faults = append(h.Faults, d.fault(append(streams, "pods", resourceOf(h.Plots[0].Kind))))
	}
	return h
}

// plots draws mostly one, since the cost of a history is that of its waits.
func (d dice) plots(patient bool) (plots []plot) {
	kind, alike, others := oneOf(d, simulatedKinds...), 1, 0
	switch n := d.IntN(100); {
	case n < 3: // more than get a watch each
		alike, others = 6+d.IntN(3), d.IntN(2)
	case n < 13:
		others = 1 + d.IntN(2)
	}
	for range alike {
		plots = append(plots, d.plot(kind, "shop"))
	}
	for range others {
		plots = append(plots, d.plot(oneOf(d, simulatedKinds...), oneOf(d, "shop", "shop", "shop", "bank")))
	}
	if patient && len(plots) > 1 && d.percent(25) {
		plots[0], plots[1] = d.databaseAndItsUser(kind)
	}
	for i := range plots {
		plots[i].Name = fmt.Sprint("app", i)
	}
	return plots
}

func (d dice) plot(kind, namespace string) plot {
	p := plot{
		Hook: oneOf(d, simulatedHooks...), Kind: kind, Namespace: namespace,
		Written: d.upTo(8*s) + 100*ms, Observed: d.upTo(8 * s), Turn: d.upTo(15 * s),
		Probed: d.percent(50), InCondition: d.percent(50),
	}
	switch p.Hook {
	case onCreation:
		p.Existed = d.percent(25)
	case onUpdate:
		p.Existed = true
	case onRead, onFor:
		p.Existed = d.percent(50)
	}
	if p.Existed {
		p.Recreated = p.Hook == onCreation || kind == "Job" || d.percent(25)
		p.WasBroken, p.Previous = d.percent(40), p.Hook == onUpdate && !p.Recreated && d.percent(60)
	}
	switch {
	case p.Hook == onRead:
		p.Late = d.upTo(oneOf(d, 20*s, 70*s))
	case p.Hook == onFor && !p.Existed && d.percent(50):
		p.Late = -d.upTo(p.Written)
	case d.percent(20):
		p.Late = d.upTo(20 * s)
	}
	if p.Hook != onRead && d.percent(3) {
		p.Cancel = d.upTo(20*s) + 7*ms
	}
	for {
		if story := oneOf(d, storiesOf(p)...); story.needs == nil || story.needs(p) {
			p.Story = story.name
			return p
		}
	}
}

// databaseAndItsUser draws an object that is slow to start, and a workload that crashes until it has.
func (d dice) databaseAndItsUser(kind string) (database, user plot) {
	database = plot{
		Hook: onCreation, Kind: kind, Story: slowStart, Namespace: "shop",
		Written: 100 * ms, Observed: d.upTo(8 * s), Turn: d.upTo(15 * s), Probed: d.percent(50),
	}
	user = plot{
		Hook: onCreation, Kind: oneOf(d, "Deployment", "StatefulSet", "DaemonSet"), Story: needsDatabase, Namespace: "shop",
		Written: d.upTo(8*s) + 100*ms, Observed: d.upTo(8 * s), Probed: d.percent(50),
	}
	user.Turn = database.Written + database.Observed + database.Turn + slowBy - user.Written - user.Observed
	return database, user
}

// simpler returns the histories that lack one thing of h.
func (h history) simpler() (all []history) {
	without := func(remove func(*history)) {
		other := h
		other.Plots, other.Faults = slices.Clone(h.Plots), slices.Clone(h.Faults)
		remove(&other)
		if other.String() != h.String() {
			all = append(all, other)
		}
	}
	needed := slices.ContainsFunc(h.Plots, func(p plot) bool { return p.Story == needsDatabase })
	for i := range h.Plots {
		if len(h.Plots) > 1 && (i > 0 || !needed) {
			without(func(h *history) { h.Plots = slices.Delete(h.Plots, i, i+1) })
		}
	}
	for i := range h.Faults {
		without(func(h *history) { h.Faults = slices.Delete(h.Faults, i, i+1) })
	}
	without(func(h *history) { h.Lag = nil })
	without(func(h *history) { h.Ahead = 0 })
	without(func(h *history) { h.Crowded = false })
	without(func(h *history) { h.Patient = needed })
	return all
}
