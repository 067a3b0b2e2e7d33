package awaiters

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/shell"
)

// missingConfigGrace leaves time for a Secret or ConfigMap that an operator makes.
const missingConfigGrace = time.Minute

// classifier names the trouble of pods, for every workload kind. The kubelet's
// reason alternates while the trouble stays (ErrImagePull with ImagePullBackOff,
// Error with CrashLoopBackOff), so keys name the trouble, not the word.
type classifier struct {
	Snapshot
	events map[types.UID][]*corev1.Event // by pod, newest first
}

func newClassifier(s Snapshot) classifier {
	c := classifier{Snapshot: s}
	events := related[*corev1.Event](s, resources.Events)
	slices.SortStableFunc(events, func(a, b *corev1.Event) int {
		// Within one second, a failure follows the attempt: "Warning" sorts before "Normal".
		return cmp.Or(resources.LastSeen(b).Compare(resources.LastSeen(a)), strings.Compare(b.Type, a.Type))
	})
	for _, event := range events {
		if c.events == nil {
			c.events = map[types.UID][]*corev1.Event{}
		}
		c.events[event.InvolvedObject.UID] = append(c.events[event.InvolvedObject.UID], event)
	}
	return c
}

// container is one container of a pod.
type container struct {
	*corev1.ContainerStatus
	pod  *corev1.Pod
	spec *corev1.Container
	init bool // it runs to its end before the others start
}

func (c container) String() string {
	if c.init {
		return fmt.Sprintf("init container %q", c.Name)
	}
	return fmt.Sprintf("container %q", c.Name)
}

func (c container) trouble(kind, reason, summary, detail string) Trouble {
	return Trouble{
		Key: kind + "/" + string(c.pod.UID) + "/" + c.Name + "/" + c.spec.Image,
		Cause: Cause{
			Summary: summary, Reason: reason, Detail: detail, Pod: c.pod.Name, Container: c.Name,
			Try: describePod(c.pod),
		},
	}
}

func describePod(pod *corev1.Pod) string {
	return shell.Kubectl(pod.Namespace, "describe", []string{"pod", pod.Name})
}

// first returns the container's status when this wait first saw the pod, or nil.
func (k classifier) first(c container) *corev1.ContainerStatus {
	if pod := firstSeen(k.Snapshot, c.pod); pod != nil {
		for _, before := range containersOf(pod) {
			if before.Name == c.Name {
				return before.ContainerStatus
			}
		}
	}
	return nil
}

func containersOf(pod *corev1.Pod) []container {
	var all []container
	add := func(specs []corev1.Container, statuses []corev1.ContainerStatus, init bool) {
		for i := range statuses {
			if j := slices.IndexFunc(specs, func(c corev1.Container) bool { return c.Name == statuses[i].Name }); j >= 0 {
				all = append(all, container{&statuses[i], pod, &specs[j], init && !isSidecar(&specs[j])})
			}
		}
	}
	add(pod.Spec.InitContainers, pod.Status.InitContainerStatuses, true)
	add(pod.Spec.Containers, pod.Status.ContainerStatuses, false)
	return all
}

func (k classifier) troubles(pod *corev1.Pod) []Trouble {
	if trouble, ok := podLevelTrouble(pod); ok {
		return []Trouble{trouble}
	}
	var troubles []Trouble
	for _, c := range containersOf(pod) {
		for _, classify := range []func(container) (Trouble, bool){k.imageTrouble, k.configTrouble, k.crashTrouble, k.probeTrouble} {
			if trouble, ok := classify(c); ok {
				troubles = append(troubles, trouble)
				break
			}
		}
	}
	return troubles
}

// podLevelTrouble is never fatal: nodes arrive, and controllers replace pods.
func podLevelTrouble(pod *corev1.Pod) (Trouble, bool) {
	cause := Cause{Pod: pod.Name}
	scheduled, disrupted := podCondition(pod, corev1.PodScheduled), podCondition(pod, corev1.DisruptionTarget)
	switch {
	case pod.Status.Phase == corev1.PodFailed && pod.Status.Reason != "":
		cause.Summary, cause.Reason, cause.Detail = "a pod was ended ("+pod.Status.Reason+")", pod.Status.Reason, pod.Status.Message
	case disrupted.Status == corev1.ConditionTrue:
		cause.Summary, cause.Reason, cause.Detail = "a pod is being evicted ("+disrupted.Reason+")", disrupted.Reason, disrupted.Message
	case scheduled.Status == corev1.ConditionFalse:
		why, _, _ := strings.Cut(cmp.Or(scheduled.Message, scheduled.Reason), " preemption:")
		why = strings.TrimSuffix(why, " no new claims to deallocate,")
		cause.Summary, cause.Reason = "a pod cannot be scheduled: "+why, scheduled.Reason
	default:
		return Trouble{}, false
	}
	cause.Try = describePod(pod)
	return Trouble{Key: "pod/" + string(pod.UID), Cause: cause}, true
}

func (classifier) configTrouble(c container) (Trouble, bool) {
	waiting := c.State.Waiting
	if waiting == nil || waiting.Reason != "CreateContainerConfigError" && waiting.Reason != "CreateContainerError" {
		return Trouble{}, false
	}
	switch message := waiting.Message; {
	case strings.Contains(message, "runAsNonRoot") || strings.Contains(message, "non-root policy"):
		why, _, _ := strings.Cut(message, " (pod: ")
		t := c.trouble("root", waiting.Reason, fmt.Sprintf("%s may not start: %s", c, why), "")
		t.Cause.Try = "set securityContext.runAsUser to a user other than 0, or use an image with a numeric non-root USER"
		t.Fatal = true
		return t, true
	case waiting.Reason == "CreateContainerConfigError" && (strings.HasSuffix(message, "not found") || strings.Contains(message, "couldn't find key")):
		t := c.trouble("config", waiting.Reason, fmt.Sprintf("%s lacks its configuration: %s", c, message), "")
		t.Cause.Try = fmt.Sprintf("create it in namespace %s, or correct the reference in the container's env or envFrom", c.pod.Namespace)
		t.Fatal, t.After, t.Curable = true, missingConfigGrace, true
		return t, true
	default:
		return c.trouble("create", waiting.Reason, fmt.Sprintf("%s cannot be created", c), message), true
	}
}

// probeTrouble is never fatal: only the application knows how long it takes to start.
func (k classifier) probeTrouble(c container) (Trouble, bool) {
	probed := c.spec.ReadinessProbe != nil || c.spec.StartupProbe != nil
	if !k.Slow || !probed || c.Ready || c.State.Running == nil {
		return Trouble{}, false
	}
	t := c.trouble("probe", "Unhealthy", fmt.Sprintf("%s is running but does not pass its probe", c), k.latestEvent(c, "Unhealthy", ""))
	t.Cause.Try = shell.Kubectl(c.pod.Namespace, "logs", []string{c.pod.Name}, "-c", c.Name)
	return t, true
}

// latestEvent returns the message of the container's newest such event, or "".
func (k classifier) latestEvent(c container, reason, prefix string) string {
	if events := k.eventsOf(c, reason, prefix); len(events) > 0 {
		return strings.TrimSpace(events[0].Message)
	}
	return ""
}

func (k classifier) eventsOf(c container, reason, prefix string) []*corev1.Event {
	var events []*corev1.Event
	for _, event := range k.events[c.pod.UID] {
		path := event.InvolvedObject.FieldPath
		if event.Reason == reason && strings.HasPrefix(event.Message, prefix) && (path == "" || strings.HasSuffix(path, "{"+c.Name+"}")) {
			events = append(events, event)
		}
	}
	return events
}
