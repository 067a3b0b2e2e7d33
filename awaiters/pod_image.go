package awaiters

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeawait/kubeawait/internal/resources"
)

// pullGrace covers one retry by the kubelet, which backs off for 10 s at first.
const pullGrace = 20 * time.Second

// Container runtimes give no code for a failed pull, only text.
var (
	pullPrefixes  = regexp.MustCompile(`^((Back-off pulling|Failed to pull) image "[^"]*"(: |$)|ErrImagePull: |rpc error: code = \w+ desc = )+`)
	pullNames     = regexp.MustCompile(`"[^"]*"|\S*/\S*`) // an image may well be called "timeout" or "denied"
	pullTransient = regexp.MustCompile(`(?i)too ?many ?requests|rate limit|qps exceeded|\b5\d\d [a-z]|` +
		`timeout|timed out|deadline exceeded|connection (refused|reset)|no such host|unavailable`)
	pullDenied   = regexp.MustCompile(`(?i)unauthorized|forbidden|denied|authorization failed|authentication required|no basic auth`)
	pullNotFound = regexp.MustCompile(`(?i)not found|(manifest|name) unknown|no match(ing manifest)? for|does not exist`)
)

func imageTrouble(s Snapshot, events podEvents, c container) Trouble {
	switch waiting := ptr.Deref(c.State.Waiting, corev1.ContainerStateWaiting{}); waiting.Reason {
	case "InvalidImageName":
		summary := fmt.Sprintf("%s has the malformed image name %q (InvalidImageName)", c, c.spec.Image)
		t := c.trouble("image", waiting.Reason, summary, waiting.Message)
		t.Cause.Try = "correct the image's name"
		t.Fatal = true
		return t
	case "ErrImageNeverPull":
		t := c.trouble("image", waiting.Reason, fmt.Sprintf("image %q is not on the node, and imagePullPolicy is Never", c.spec.Image), "")
		t.Cause.Try = "load the image onto the node, or change imagePullPolicy"
		t.Fatal, t.After = true, pullGrace
		return t
	case "ErrImagePull", "ImagePullBackOff", "RegistryUnavailable", "ImageInspectError", "SignatureValidationFailed":
		return pullTrouble(s, events, c)
	}
	return Trouble{}
}

func pullTrouble(s Snapshot, events podEvents, c container) Trouble {
	why := pullPrefixes.ReplaceAllString(c.State.Waiting.Message, "")
	if why == "" { // before Kubernetes 1.32 a back-off does not give its cause
		why = pullPrefixes.ReplaceAllString(events.latest(c, "Failed", "Failed to pull"), "")
	}
	t := c.trouble("refused", "ErrImagePull", fmt.Sprintf("image %q cannot be pulled", c.spec.Image), why)
	switch words := pullNames.ReplaceAllString(why, ""); {
	case pullTransient.MatchString(words):
		t.Cause.Summary += ": its registry is unreachable or busy"
		t.Key = "registry/" + t.Key
		return t
	case pullDenied.MatchString(words):
		t.Cause.Summary += ": access is denied, or it does not exist"
		t.Cause.Try = "check the image's name, and the pod's imagePullSecrets"
	case pullNotFound.MatchString(words):
		t.Cause.Summary += ": not found"
		t.Cause.Try = "check the image's name and tag, and that it was pushed"
	case why == "" && isTimed(s, t.Key): // the back-off after a refusal that is already being timed
	default:
		t.Key = "unknown/" + t.Key
		return t
	}
	t.Fatal, t.After = pullFailedDuringWait(s, events, c) && !events.downloading(c.spec.Image), pullGrace
	return t
}

func isTimed(s Snapshot, key string) bool {
	if s.Timed == nil {
		return false
	}
	_, reported := s.Timed(Hold{Key: key})
	return reported
}

// pullFailedDuringWait ignores a failure from before the wait. Such a pod may be minutes
// into its back-off, and the image may have been pushed since. Only an event shows a new attempt.
func pullFailedDuringWait(s Snapshot, events podEvents, c container) bool {
	first := containerStatus(firstSeen(s, c.pod), c.Name)
	if first == nil || !failsToPull(first) {
		return true
	}
	return slices.ContainsFunc(events.of(c, "Failed", "Failed to pull"), func(event *corev1.Event) bool {
		before, _ := s.Related[resources.Events].First[event.UID].(*corev1.Event)
		return before == nil || event.Count > before.Count
	})
}

func failsToPull(c *corev1.ContainerStatus) bool {
	return c.State.Waiting != nil && (c.State.Waiting.Reason == "ErrImagePull" || c.State.Waiting.Reason == "ImagePullBackOff")
}

// downloading reports whether a pod that needs the image has begun a pull that has not failed.
// A container shows its last error while a retry downloads. Containers start one by one,
// so it also does while another container's image downloads.
func (e podEvents) downloading(image string) bool {
	quoted := strconv.Quote(image)
	namesImage := func(event *corev1.Event) bool { return strings.Contains(event.Message, quoted) }
	isAttempt := func(event *corev1.Event) bool {
		return event.Reason == "Pulling" || event.Reason == "Failed" && strings.HasPrefix(event.Message, "Failed to pull")
	}
	for _, events := range e {
		newest := slices.IndexFunc(events, isAttempt)
		if newest >= 0 && events[newest].Reason == "Pulling" && slices.ContainsFunc(events, namesImage) {
			return true
		}
	}
	return false
}

// pullEvents selects all events of the newest pod for each image that fails to pull.
// An older one may be of another revision, and minutes into its back-off.
func pullEvents(pods []*corev1.Pod) (selections []Selection) {
	const maxImages = 3
	var failing []container
	for _, pod := range pods {
		active := pod.Status.Phase == corev1.PodPending || pod.Status.Phase == corev1.PodRunning
		if active && !podReady(pod) && pod.DeletionTimestamp == nil {
			failing = append(failing, slices.DeleteFunc(containersOf(pod), func(c container) bool { return !failsToPull(c.ContainerStatus) })...)
		}
	}
	slices.SortStableFunc(failing, func(a, b container) int { return newestFirst(a.pod, b.pod) })

	var images []string
	for _, c := range failing {
		if len(images) == maxImages || slices.Contains(images, c.spec.Image) {
			continue
		}
		images = append(images, c.spec.Image)
		selections = append(selections, Selection{Namespace: c.pod.Namespace, About: c.pod.UID})
	}
	return slices.Compact(selections)
}
