package await_test

import (
	"flag"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"
)

var (
	firstSeed    = flag.Uint64("simulation.seed", 1, "the seed of the first history; each further one has the next")
	historyCount = flag.Uint64("simulation.histories", 0, "how many histories to play; by default 4,000, or 100 with -short")
)

const (
	defaultHistories, shortHistories = 4000, 100
	// mostFailures is how many kinds of mistake are shown before a run stops.
	mostFailures = 10
)

// TestSimulation plays generated histories through the real engine, and compares each answer with the truth.
// A seed always gives the same history. Only the order of the engine's goroutines within one instant may differ.
func TestSimulation(t *testing.T) {
	count := *historyCount
	switch {
	case count > 0:
	case testing.Short():
		count = shortHistories
	default:
		count = defaultHistories
	}
	played, failures := coverage{}, map[string]int{}
	for seed := *firstSeed; seed < *firstSeed+count && len(failures) < mostFailures; seed++ {
		h := drawHistory(seed)
		got := simulate(t, h)
		played.add(h, got)
		if got.mistake == "" {
			continue
		}
		failures[got.mistake]++
		if failures[got.mistake] == 1 {
			h, got = shrink(t, h, got)
			t.Errorf("%s\n  %s\nin this part of the history:\n%s\nreplay: go test ./await -run 'TestSimulation$' -simulation.seed %d -simulation.histories 1 -count 20",
				got.mistake, got.account, h, seed)
		}
	}
	require.Empty(t, failures, "the number of histories with each mistake")
	if count >= defaultHistories {
		played.require(t)
	}
}

// findings are what one history has shown.
type findings struct {
	// mistake is the first, and account its details.
	mistake, account string
	// wide are the resources that were watched across a namespace.
	wide []string
}

// simulate also finds leaks: it counts the open watches, and the bubble panics if a goroutine is left.
func simulate(t *testing.T, h history) (got findings) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(h)
		actors := w.play(t.Context(), h)
		synctest.Wait()
		for _, r := range w.Requests() {
			if r.Verb == "watch" && r.Selector == "" {
				got.wide = append(got.wide, r.Resource)
			}
		}
		for _, a := range actors {
			if mistake := a.mistake(); mistake != "" {
				got.mistake, got.account = fmt.Sprintf("%s: %s, %s", mistake, a.Hook, a.Story), a.account()
				return
			}
		}
		if n := w.OpenWatches(); n > 0 {
			got.mistake, got.account = "leak", fmt.Sprintf("%d watches are still open", n)
		}
	})
	return got
}

// shrink removes from a history all that its mistake does not need.
func shrink(t *testing.T, h history, got findings) (history, findings) {
	for _, simpler := range h.simpler() {
		if again := simulate(t, simpler); again.mistake == got.mistake {
			return shrink(t, simpler, again)
		}
	}
	return h, got
}

// coverage counts what a run has played, so that a change of the odds cannot quietly drop a case.
type coverage map[[2]string]int

func (c coverage) add(h history, got findings) {
	for _, p := range h.Plots {
		c[[2]string{p.Kind, string(p.Hook)}]++
		c[[2]string{"story", p.Story}]++
	}
	for _, f := range h.Faults {
		c[[2]string{"fault", string(f.Kind)}]++
	}
	if !h.Crowded && len(h.Plots) > 4 {
		for _, resource := range got.wide {
			c[[2]string{"wide", resource}]++
		}
	}
}

func (c coverage) require(t *testing.T) {
	has := func(group, name string) {
		require.Positive(t, c[[2]string{group, name}], "%s %s was never played", group, name)
	}
	for _, kind := range simulatedKinds {
		has("wide", resourceOf(kind))
		for _, hook := range simulatedHooks {
			has(kind, string(hook))
		}
	}
	has("wide", "pods")
	for _, story := range slices.Concat(workloadStories, jobStories, customStories, deletionStories) {
		has("story", story.name)
	}
	for _, kind := range []faultKind{cut, compacted, outage, throttled, silence, backlog} {
		has("fault", string(kind))
	}
}
