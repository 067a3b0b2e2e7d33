// Package diagnose turns trouble, events and logs into the causes of a failure.
// It only ever adds detail: nothing here can change a verdict.
package diagnose

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/shell"
)

const (
	maxCauses = 5
	// oldEvent is how long before a wait an event may be and still explain it. A
	// controller's back-off grows to some 17 minutes.
	oldEvent = 20 * time.Minute
)

// Causes ranks the troubles and then the snapshot's Warning events, and gives each cause once.
// final is the trouble that failed the wait, or nil.
func Causes(troubles []awaiters.Trouble, final *awaiters.Trouble, s awaiters.Snapshot) []awaiters.Cause {
	rank := func(t awaiters.Trouble) int {
		switch {
		case final != nil && t.Key == final.Key && t.Cause.Pod != "":
			return 0
		case t.Fatal && t.Cause.Pod != "":
			return 1
		case resources.OnlyBusy(t.Cause.Reason):
			return 4
		case t.Cause.Container != "":
			return 2
		case !t.Fatal:
			return 3
		}
		return 5 // a controller's deadline is an effect, not a cause
	}
	troubles = slices.Clone(troubles)
	slices.SortStableFunc(troubles, func(a, b awaiters.Trouble) int { return cmp.Compare(rank(a), rank(b)) })

	var causes []awaiters.Cause
	for _, trouble := range troubles {
		causes = add(causes, trouble.Cause)
	}
	events := eventsIn(s)
	slices.SortStableFunc(events, func(a, b *corev1.Event) int { return resources.LastSeen(b).Compare(resources.LastSeen(a)) })
	for _, event := range events {
		ageAtStart := s.ClusterNow.Sub(resources.LastSeen(event)) - s.Now.Sub(s.Began)
		if (s.ClusterNow.IsZero() || ageAtStart < oldEvent) && addsInformation(event, causes) {
			causes = add(causes, fromEvent(event))
		}
	}
	return causes
}

func add(causes []awaiters.Cause, cause awaiters.Cause) []awaiters.Cause {
	if i := slices.IndexFunc(causes, func(c awaiters.Cause) bool { return c.Summary == cause.Summary }); i >= 0 {
		causes[i].Count++
		causes[i].Detail = cmp.Or(causes[i].Detail, cause.Detail)
		return causes
	}
	if len(causes) == maxCauses {
		return causes
	}
	cause.Count = 1
	return append(causes, cause)
}

// eventsIn returns the events of a slow wait's snapshot.
func eventsIn(s awaiters.Snapshot) (events []*corev1.Event) {
	for _, object := range s.Related[resources.Events].Objects {
		if event, ok := object.(*corev1.Event); ok && s.Slow {
			events = append(events, event)
		}
	}
	return events
}

func addsInformation(event *corev1.Event, causes []awaiters.Cause) bool {
	if event.Type != corev1.EventTypeWarning {
		return false
	}
	if event.InvolvedObject.Kind == "Pod" {
		switch event.Reason {
		case "BackOff", "Failed", "InspectFailed", "ErrImageNeverPull", "FailedScheduling", "FailedPostStartHook":
			return false // the pod's status has these too, and only for as long as they are true
		}
	}
	message := strings.TrimSpace(event.Message)
	return !slices.ContainsFunc(causes, func(c awaiters.Cause) bool {
		return c.Reason == event.Reason || c.Detail == message || c.Event == "" && message != "" && strings.Contains(c.Summary, message)
	})
}

func fromEvent(event *corev1.Event) awaiters.Cause {
	about := event.InvolvedObject
	cause := awaiters.Cause{
		Summary: cmp.Or(strings.TrimSpace(event.Message), event.Reason), Reason: event.Reason, Event: about.Kind + " " + about.Name,
		Try: shell.Kubectl(about.Namespace, "describe", []string{strings.ToLower(about.Kind), about.Name}),
	}
	if about.Kind == "Pod" {
		cause.Pod = about.Name
	}
	if what, _, found := strings.Cut(cause.Summary, ":"); found && about.Kind == "Pod" && quotingReasons.Has(event.Reason) {
		cause.Summary, cause.Detail = what, cause.Summary
	}
	return cause
}

// quotingReasons are those of the kubelet's events that quote a probe's or a hook's output.
var quotingReasons = sets.New("Unhealthy", "ProbeWarning", "FailedPreStopHook")

func hasOutput(c awaiters.Cause) bool { return len(c.Log)+len(c.TerminationMessage) > 0 }

// quotesContainer reports whether a cause holds a container's output, or its command line.
func quotesContainer(c awaiters.Cause) bool {
	return hasOutput(c) || c.Pod != "" && c.Detail != "" && (c.ExitCode != nil || quotingReasons.Has(c.Reason))
}

// WithoutOutput returns the causes without what their containers printed, for where the pods'
// secrets are not known. The runtime's reason why a container cannot start stays.
func WithoutOutput(causes []awaiters.Cause) []awaiters.Cause {
	causes = slices.Clone(causes)
	for i := range causes {
		c := &causes[i]
		c.Log, c.TerminationMessage = nil, nil
		if quotesContainer(*c) && !resources.NeverStarted(c.Reason) {
			c.Detail = ""
		}
	}
	return causes
}
