package awaiters

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/shell"
)

const (
	// fatalCrashes lets an application crash twice while what it needs comes up.
	fatalCrashes = 3
	// oldCrash is how long a container must have run for its last crash to be history.
	oldCrash = 10 * time.Minute
)

func (k classifier) crashTrouble(c container) (Trouble, bool) {
	last, ended := lastRun(c.ContainerStatus)
	keepsRunning := c.pod.Spec.RestartPolicy == corev1.RestartPolicyAlways
	if last == nil || last.ExitCode == 0 && (c.init || !keepsRunning) {
		return Trouble{}, false
	}
	var endedBefore int
	if first := k.first(c); first != nil {
		_, endedBefore = lastRun(first)
		if first.State.Running != nil && k.Live.GetUID() == c.pod.UID {
			endedBefore++ // an update in place ends that run on purpose
		}
	}
	duringWait := ended > endedBefore
	if c.State.Running != nil && !duringWait && k.Now.Sub(last.FinishedAt.Time) > oldCrash {
		return Trouble{}, false
	}

	t := c.trouble("crash", last.Reason, c.String(), k.crashDetail(c, last))
	t.Cause.ExitCode, t.Cause.PreviousRun = &last.ExitCode, c.State.Terminated == nil
	flags := []string{"-c", c.Name}
	if c.pod.Spec.RestartPolicy != corev1.RestartPolicyNever {
		flags = append(flags, "--previous")
	}
	switch last.Reason {
	case "OOMKilled":
		t.Cause.Try = "raise the container's resources.limits.memory, or have it use less"
	case "StartError":
		t.Cause.Try = "check the container's command, and that its image holds that program"
	default:
		t.Cause.Try = shell.Kubectl(c.pod.Namespace, "logs", []string{c.pod.Name}, flags...)
	}
	t.Started, t.Ended = int(c.RestartCount)+1, ended
	// Where a container may end, a crash is a retry, and the controller counts those.
	t.Curable = keepsRunning && (duringWait || c.State.Running == nil)
	t.Fatal = keepsRunning && ended >= fatalCrashes && duringWait && !c.Ready
	return t, true
}

// lastRun returns how a container last ended, and how many times it has.
func lastRun(c *corev1.ContainerStatus) (*corev1.ContainerStateTerminated, int) {
	last := cmp.Or(c.State.Terminated, c.LastTerminationState.Terminated)
	if last == nil || c.State.Running != nil {
		return last, int(c.RestartCount)
	}
	return last, int(c.RestartCount) + 1
}

// crashDetail is what the kubelet knows. The message of a container that did run
// is left out: it may be the container's log, and details are stored by hosts.
func (k classifier) crashDetail(c container, last *corev1.ContainerStateTerminated) string {
	if waiting := c.State.Waiting; waiting != nil && strings.HasSuffix(waiting.Reason, "Error") {
		return waiting.Message
	}
	if resources.NeverStarted(last.Reason) {
		return last.Message
	}
	return cmp.Or(k.latestEvent(c, "Unhealthy", "Liveness"), k.latestEvent(c, "Unhealthy", "Startup"), k.latestEvent(c, "FailedPostStartHook", ""))
}

// countCrashes completes the summaries of crashes. Pods that crash alike get the
// same words, with the highest count, so that they are told once.
func (classifier) countCrashes(troubles []Trouble) {
	type kind struct {
		container, reason string
		exitCode          int32
	}
	most := map[kind]int{}
	for _, t := range troubles {
		if c := t.Cause; c.ExitCode != nil {
			key := kind{c.Summary, c.Reason, *c.ExitCode}
			most[key] = max(most[key], t.Ended)
		}
	}
	for i := range troubles {
		c := &troubles[i].Cause
		if c.ExitCode == nil {
			continue
		}
		once, often, how := "crashed", "keeps crashing", fmt.Sprintf("exit code %d", *c.ExitCode)
		switch {
		case c.Reason == "OOMKilled":
			once, often, how = "ran out of memory", "keeps running out of memory", c.Reason
		case resources.NeverStarted(c.Reason):
			once, often, how = "cannot start", "cannot start", c.Reason
		case *c.ExitCode == 0:
			once, often = "exited but should keep running", "keeps exiting but should keep running"
		}
		if times := most[kind{c.Summary, c.Reason, *c.ExitCode}]; times > 1 {
			c.Summary = fmt.Sprintf("%s %s (%s, %d times)", c.Summary, often, how, times)
		} else {
			c.Summary = fmt.Sprintf("%s %s (%s)", c.Summary, once, how)
		}
	}
}
