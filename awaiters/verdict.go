package awaiters

import (
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/types"
)

// State is where an object stands. Later releases may add states.
type State string

// An object moves from Missing through Unobserved and Progressing to Ready,
// Suspended or Failed; or through Terminating to Gone.
const (
	Missing     State = "Missing"     // it does not exist
	Unobserved  State = "Unobserved"  // its status describes an earlier spec
	Progressing State = "Progressing" // its controller is at work
	Ready       State = "Ready"       // the change is true
	Suspended   State = "Suspended"   // its spec asks that nothing happen
	Failed      State = "Failed"      // the change will not become true
	Terminating State = "Terminating" // it is being deleted
	Gone        State = "Gone"        // it was deleted
)

// Verdict is a rule's judgement of one snapshot. Only State is required.
type Verdict struct {
	State State
	// Message says what is seen: "1 of 3 pods available".
	Message string
	// Wanted says what would count as ready: "3 updated pods available".
	Wanted string
	// Try is something that the user can do about a verdict that is not Ready. If it begins
	// with "kubectl ", the engine adds the flags that choose the cluster, here and in a [Cause].
	Try string
	// Done and Total measure progress. Total is 0 where there is no measure.
	Done, Total int
	// Unconfirmed marks a Ready for which no controller gave evidence.
	Unconfirmed bool
	// Final says that the object has ended, and its status will not change again. If the user's
	// wait-for or ready-when is not met by that status, the wait then fails at once.
	Final bool
	// Rule names the convention, or the entry of the catalogue or a rules file, that decided. Your own rule may leave it empty.
	Rule     string
	Warnings []string
	// Holds delay a Ready. They are timed in every state, so that one pod's hold
	// can run out while other pods are still starting.
	Holds []Hold
	// Troubles are shown at once. A fatal one fails the wait if it lasts.
	Troubles []Trouble
	// Subjects are the other objects whose Warning events would explain a delay,
	// most relevant first. Only the first few are used.
	Subjects []Subject

	// current is set if an entry of a catalogue has its own proof that the status is about this spec, or needs no status.
	current bool
}

// Hold says "ready if this lasts". The engine times each key from the first
// verdict that reports it, wakes the rule when For has passed, and forgets the
// key as soon as a verdict leaves it out.
type Hold struct {
	Key string
	For time.Duration
	// Since is when the condition began, on the cluster's clock. A Read cannot wait, so it
	// times the hold from this. If it is zero, the hold does not apply to a Read.
	Since time.Time
	// Message says what is being waited out. If it is empty, the hold is only a timer for
	// [Snapshot.Lasted], and delays nothing. While any hold runs, the setting stall-timeout counts that as progress.
	Message string
}

// Trouble says "failed if this lasts". Its key is timed like that of a [Hold]. Most
// rules set only Key, Cause, Fatal and After: the rest is for rules that inspect containers themselves.
type Trouble struct {
	Key   string
	Cause Cause
	// Fatal trouble fails the wait once it has lasted for After. Other trouble is only shown.
	// The setting fail-fast can turn that off, or replace After.
	Fatal bool
	After time.Duration
	// Since is when the trouble began, on the cluster's clock. Set it only if the objects' timestamps prove that the
	// trouble lasts. A Read cannot wait, so it fails once After has passed since then, even if Fatal is not set.
	Since time.Time
	// Curable marks trouble that another workload may cure, as a database cures its crashing clients. It does not fail
	// the wait while the same Client awaits another workload, or a custom resource, that is making progress.
	Curable bool
	// Started and Ended count a crashing container's runs, so that the engine can
	// allow one more run after that other workload has become ready.
	Started, Ended int
	// SaveLog says that the container's log or the Cause's Detail may be gone before the wait ends, as when
	// its pod is deleted. The engine then saves them now, and again when Ended changes.
	SaveLog bool
}

// Cause is one reason why an object is not ready. Only Summary is required.
type Cause struct {
	// Summary is one line that stands alone. Causes with equal summaries are shown
	// once, so it should not name the pod.
	Summary string `json:"summary"`
	// Reason is Kubernetes' own word, such as "OOMKilled" or "FailedScheduling".
	Reason string `json:"reason,omitempty"`
	// Detail is the message of the kubelet or controller.
	Detail    string `json:"detail,omitempty"`
	Pod       string `json:"pod,omitempty"`
	Container string `json:"container,omitempty"`
	// ExitCode is that of the container's last run, if one ended.
	ExitCode *int32 `json:"exitCode,omitempty"`
	// Event names the object, as "Kind name", if the cause is a Warning event.
	Event string `json:"event,omitempty"`
	// PreviousRun says that the log to read is that of the run before the current one.
	PreviousRun bool `json:"previousRun,omitempty"`
	// Try is a command or an action that would help.
	Try string `json:"try,omitempty"`
	// Count is how many pods or objects share the cause. The engine sets it.
	Count int `json:"count,omitempty"`
	// Log is the end of the container's log. The engine fetches it for a failure,
	// if the container has an ExitCode or the Reason is "Unhealthy" or "Running".
	Log []string `json:"log,omitempty"`
	// TerminationMessage is what the run that ended wrote to its terminationMessagePath. The
	// engine adds it as it does the Log, unless the Log has the same lines.
	TerminationMessage []string `json:"terminationMessage,omitempty"`
}

// Subject names an object in the awaited object's namespace.
type Subject struct {
	Kind, Name string
	UID        types.UID
}

// Because returns a verdict with this state, and a message made as by [fmt.Sprintf].
func (s State) Because(format string, args ...any) Verdict {
	return Verdict{State: s, Message: fmt.Sprintf(format, args...)}
}

// Wanting returns the verdict with its Wanted set.
func (v Verdict) Wanting(format string, args ...any) Verdict {
	v.Wanted = fmt.Sprintf(format, args...)
	return v
}

// Warning returns the verdict with one more warning.
func (v Verdict) Warning(format string, args ...any) Verdict {
	v.Warnings = append(v.Warnings, fmt.Sprintf(format, args...))
	return v
}

func (v Verdict) unconfirmed() Verdict {
	v.Unconfirmed = true
	return v
}
