package awaiters

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/shell"
)

// missingConfigGrace leaves time for a Secret or ConfigMap that an operator creates.
const missingConfigGrace = time.Minute

// podTroubles returns the trouble of a pod as a whole, or else the first of each container. A check
// that finds none returns the zero Trouble. Keys leave out the kubelet's reason, since that
// alternates while a trouble lasts: ErrImagePull with ImagePullBackOff, Error with CrashLoopBackOff.
func podTroubles(s Snapshot, events podEvents, pod *corev1.Pod) (troubles []Trouble) {
	if t := podLevelTrouble(pod); t.Key != "" {
		return []Trouble{t}
	}
	for _, c := range containersOf(pod) {
		found := []Trouble{imageTrouble(s, events, c), configTrouble(c), crashTrouble(s, events, c), probeTrouble(s, events, c)}
		if i := slices.IndexFunc(found, func(t Trouble) bool { return t.Key != "" }); i >= 0 {
			troubles = append(troubles, found[i])
		}
	}
	return troubles
}

// podLevelTrouble is never fatal: nodes arrive, and controllers replace pods.
func podLevelTrouble(pod *corev1.Pod) Trouble {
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
		return Trouble{}
	}
	cause.Try = describePod(pod)
	return Trouble{Key: "pod/" + string(pod.UID), Cause: cause}
}

func configTrouble(c container) Trouble {
	waiting := ptr.Deref(c.State.Waiting, corev1.ContainerStateWaiting{})
	isMissing := strings.HasSuffix(waiting.Message, "not found") || strings.Contains(waiting.Message, "couldn't find key")
	switch message := waiting.Message; {
	case waiting.Reason != "CreateContainerConfigError" && waiting.Reason != "CreateContainerError":
		return Trouble{}
	case strings.Contains(message, "runAsNonRoot") || strings.Contains(message, "non-root policy"):
		why, _, _ := strings.Cut(message, " (pod: ")
		t := c.trouble("root", waiting.Reason, fmt.Sprintf("%s may not start: %s", c, why), "")
		t.Cause.Try = "set securityContext.runAsUser to a user other than 0, or use an image with a numeric non-root USER"
		t.Fatal = true
		return t
	case waiting.Reason == "CreateContainerConfigError" && isMissing:
		t := c.trouble("config", waiting.Reason, fmt.Sprintf("%s lacks its configuration: %s", c, message), "")
		t.Cause.Try = fmt.Sprintf("create it in namespace %s, or correct the reference in the container's env or envFrom", c.pod.Namespace)
		t.Fatal, t.After, t.Curable = true, missingConfigGrace, true
		return t
	default:
		return c.trouble("create", waiting.Reason, fmt.Sprintf("%s cannot be created", c), message)
	}
}

// probeTrouble is never fatal: only the application knows how long it takes to start.
func probeTrouble(s Snapshot, events podEvents, c container) Trouble {
	probed := c.spec.ReadinessProbe != nil || c.spec.StartupProbe != nil
	if !s.Slow || !probed || c.Ready || c.State.Running == nil {
		return Trouble{}
	}
	t := c.trouble("probe", "Unhealthy", fmt.Sprintf("%s is running but does not pass its probe", c), events.latest(c, "Unhealthy", ""))
	t.Cause.Try = shell.Kubectl(c.pod.Namespace, "logs", []string{c.pod.Name}, "-c", c.Name)
	return t
}

type container struct {
	*corev1.ContainerStatus
	pod  *corev1.Pod
	spec *corev1.Container
	init bool // an init container, and not a sidecar
}

func (c container) String() string {
	if c.init {
		return fmt.Sprintf("init container %q", c.Name)
	}
	return fmt.Sprintf("container %q", c.Name)
}

func (c container) trouble(kind, reason, summary, detail string) Trouble {
	return Trouble{
		Key:   kind + "/" + string(c.pod.UID) + "/" + c.Name + "/" + c.spec.Image,
		Cause: Cause{Summary: summary, Reason: reason, Detail: detail, Pod: c.pod.Name, Container: c.Name, Try: describePod(c.pod)},
	}
}

func describePod(pod *corev1.Pod) string {
	return shell.Kubectl(pod.Namespace, "describe", []string{"pod", pod.Name})
}

func containersOf(pod *corev1.Pod) []container {
	var all []container
	add := func(specs []corev1.Container, statuses []corev1.ContainerStatus, init bool) {
		for i := range statuses {
			if j := slices.IndexFunc(specs, func(c corev1.Container) bool { return c.Name == statuses[i].Name }); j >= 0 {
				all = append(all, container{&statuses[i], pod, &specs[j], init && !isSidecar(specs[j])})
			}
		}
	}
	add(pod.Spec.InitContainers, pod.Status.InitContainerStatuses, true)
	add(pod.Spec.Containers, pod.Status.ContainerStatuses, false)
	return all
}

// containerStatus returns nil if the pod is nil, or has no status for the container.
func containerStatus(pod *corev1.Pod, name string) *corev1.ContainerStatus {
	for _, c := range containersOf(cmp.Or(pod, &corev1.Pod{})) {
		if c.Name == name {
			return c.ContainerStatus
		}
	}
	return nil
}

// podEvents holds each pod's events, newest first.
type podEvents map[types.UID][]*corev1.Event

func eventsByPod(s Snapshot) podEvents {
	all, byPod := related[*corev1.Event](s, resources.Events), podEvents{}
	slices.SortStableFunc(all, func(a, b *corev1.Event) int {
		// Within one second, a failure follows the attempt: "Warning" sorts before "Normal".
		return cmp.Or(resources.LastSeen(b).Compare(resources.LastSeen(a)), strings.Compare(b.Type, a.Type))
	})
	for _, event := range all {
		byPod[event.InvolvedObject.UID] = append(byPod[event.InvolvedObject.UID], event)
	}
	return byPod
}

// of returns a container's events with this reason, whose message has the prefix.
func (e podEvents) of(c container, reason, prefix string) (events []*corev1.Event) {
	for _, event := range e[c.pod.UID] {
		path := event.InvolvedObject.FieldPath
		if event.Reason == reason && strings.HasPrefix(event.Message, prefix) && (path == "" || strings.HasSuffix(path, "{"+c.Name+"}")) {
			events = append(events, event)
		}
	}
	return events
}

// latest returns the message of the newest such event, or "".
func (e podEvents) latest(c container, reason, prefix string) string {
	if events := e.of(c, reason, prefix); len(events) > 0 {
		return strings.TrimSpace(events[0].Message)
	}
	return ""
}
