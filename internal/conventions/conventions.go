// Package conventions guesses what the status of a custom resource means, by the ways in which
// many operators report. It names no vendor and no kind. docs/conventions.md lists its rules for users.
package conventions

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/status"
)

// State is what a status says. The zero State is no signal.
type State string

// These are the states.
const (
	Ready       State = "ready"
	NotYet      State = "not yet"
	Outdated    State = "outdated"     // a condition that counts describes an earlier generation
	Stalled     State = "stalled"      // the controller has given up
	FailedPhase State = "failed phase" // it may have, or may try again
)

// These rules leave something to the caller.
const (
	// Steps is Ready so far: controllers add conditions as they go, and the one that counts may be next.
	Steps = "steps"
	// NoSignal has no State.
	NoSignal = "no-signal"
)

// Reading is what the conventions make of a status.
type Reading struct {
	State State
	// Rule names the convention that decided.
	Rule            string
	Message, Wanted string
	// Certain is set if it goes by the standard conditions alone, and is no guess.
	Certain bool
	// Doubt is what speaks against a Ready, if anything does.
	Doubt string
	// LastStep is when the newest condition was met, for the rule [Steps].
	LastStep time.Time
	// OnTheWay is set, for the rule [NoSignal], if its conditions look like the first of several.
	OnTheWay bool
}

func (s State) because(format string, args ...any) Reading {
	return Reading{State: s, Message: fmt.Sprintf(format, args...)}
}

func (r Reading) wanting(format string, args ...any) Reading {
	r.Wanted = fmt.Sprintf(format, args...)
	return r
}

// rules are tried in order, and the first that gives a State decides.
var rules = []struct {
	name string
	read func(object) Reading
}{
	{"stalled", stalledCondition},
	{"phase", failedPhase},
	{"reconciling", reconcilingCondition},
	{"ready", readyCondition},
	// With no Ready condition, every sign of "not yet" comes before any sign of success.
	{"conditions", unmetCondition},
	{"phase", unreadyPhase},
	{"flag", onlyNotReady(readyFlag)},
	{"replicas", onlyNotReady(replicaCounts)},
	{"error", errorField},
	{"conditions", outcomeCondition},
	{"phase", goodPhase},
	{"flag", readyFlag},
	{"replicas", replicaCounts},
	{Steps, stepConditions},
}

// Read ignores each condition that describes a generation below the one given.
func Read(u *unstructured.Unstructured, generation int64) Reading {
	r := object{Unstructured: u, generation: generation, status: status.Of(u)}
	r.conditions, r.phases = conditionsOf(r.status), phasesIn(r.status, "status", 1, true)
	r.ready, _ = status.Conditions(u).Find("Ready")
	for _, rule := range rules {
		if found := rule.read(r); found.State != "" {
			found.Rule = rule.name
			found.Certain = rule.name == "reconciling" || rule.name == "ready" && !r.ready.True()
			return found
		}
	}
	found := Reading{Message: "it has no status"}
	switch {
	case len(r.conditions) > 0 && !slices.ContainsFunc(r.conditions, func(c status.Condition) bool { return !c.Stale(generation) }):
		found = r.outdated(r.conditions[0])
	case len(r.conditions) > 0:
		found.Message = "its conditions (" + r.conditions.String() + ") do not tell whether it is ready"
		found.OnTheWay = r.mainPhase().word == "" && slices.ContainsFunc(r.conditions, isOnTheWay) && !slices.ContainsFunc(r.conditions, isResult)
	case status.Reported(u):
		found.Message = "its status does not tell whether it is ready"
	}
	found.Rule = NoSignal
	return found
}

// HasPhase reports whether a status sums itself up in a word, known or not.
func HasPhase(u *unstructured.Unstructured) bool {
	return object{status: status.Of(u)}.mainPhase().word != ""
}

// object is a custom resource with its status parsed.
type object struct {
	*unstructured.Unstructured
	generation int64
	status     map[string]any
	conditions status.List
	ready      status.Condition // the zero one if there is none
	phases     []phase
}

// current returns a condition, unless it describes an earlier generation.
func (r object) current(conditionType string) status.Condition {
	if c, _ := r.conditions.Find(conditionType); !c.Stale(r.generation) {
		return c
	}
	return status.Condition{}
}

func (r object) outdated(c status.Condition) Reading {
	return Outdated.because("%s", c.Outdated(r.generation))
}

func onlyNotReady(read func(object) Reading) func(object) Reading {
	return func(r object) Reading {
		if found := read(r); found.State != Ready {
			return found
		}
		return Reading{}
	}
}
