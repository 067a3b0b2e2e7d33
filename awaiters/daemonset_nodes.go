package awaiters

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubeawait/kubeawait/internal/resources"
)

// skippedNodes do not delay a DaemonSet: on a cluster that scales, some node is
// always starting or dying. A node with Ready=False is not skipped, since it may be
// waiting for this very DaemonSet, its network plugin.
type skippedNodes struct {
	why     map[string]string // by node name
	desired int32             // how many of them desiredNumberScheduled counts
	ready   int32             // how many of those have a pod that is still marked ready
}

func skipNodes(s Snapshot, isDone func(*corev1.Pod) bool) skippedNodes {
	listed, nodes := s.Related[resources.Nodes], map[string]*corev1.Node{}
	for _, node := range related[*corev1.Node](s, resources.Nodes) {
		nodes[node.Name] = node
	}
	skipped := skippedNodes{why: map[string]string{}}
	for _, pod := range ownPods(s) {
		node := nodes[nodeOf(pod)]
		switch {
		case node == nil || !listed.Synced || skipped.why[node.Name] != "":
			continue
		case unreachable(node):
			skipped.why[node.Name] = "is unreachable"
		case listed.First[node.UID] == nil && !isDone(pod):
			skipped.why[node.Name] = "has just joined"
		default:
			continue
		}
		if toleratesTaints(pod, node) {
			skipped.desired++
			if podCondition(pod, corev1.PodReady).Status == corev1.ConditionTrue {
				skipped.ready++
			}
		}
	}
	return skipped
}

// podsElsewhere returns the DaemonSet's pods on the nodes that are not skipped.
func (n skippedNodes) podsElsewhere(s Snapshot) []*corev1.Pod {
	return slices.DeleteFunc(ownPods(s), func(pod *corev1.Pod) bool { return n.why[nodeOf(pod)] != "" })
}

func (n skippedNodes) String() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(n.why)) {
		parts = append(parts, fmt.Sprintf("node %s, which %s", name, n.why[name]))
	}
	if len(parts) > 5 {
		parts = append(parts[:5], fmt.Sprintf("and %d more", len(parts)-5))
	}
	return strings.Join(parts, "; ")
}

// othersDone reports whether exactly want other nodes need a pod, and all their pods are done.
func (n skippedNodes) othersDone(s Snapshot, template *corev1.PodSpec, want int32, isDone func(*corev1.Pod) bool) bool {
	hasPod, hadPod := sets.New[string](), sets.New[string]()
	for _, pod := range n.podsElsewhere(s) {
		if !isDone(pod) {
			return false
		}
		hasPod.Insert(nodeOf(pod))
	}
	for _, first := range s.Related[resources.Pods].First {
		if pod, ok := first.(*corev1.Pod); ok && metav1.IsControlledBy(pod, s.Live) {
			hadPod.Insert(nodeOf(pod))
		}
	}
	// If the status does not count a new node yet, skipping that node could hide another
	// that is between two pods. So the count is not enough, and each node is checked.
	anyPod := ownPods(s)[0]
	hasAffinity := template.Affinity != nil && template.Affinity.NodeAffinity != nil || template.NodeName != ""
	lacksPod := func(node *corev1.Node) bool {
		established := s.Related[resources.Nodes].First[node.UID] != nil && !unreachable(node)
		selected := labels.SelectorFromSet(template.NodeSelector).Matches(labels.Set(node.Labels)) && (!hasAffinity || hadPod.Has(node.Name))
		return !hasPod.Has(node.Name) && established && selected && toleratesTaints(anyPod, node)
	}
	return len(hasPod) == int(want) && !slices.ContainsFunc(related[*corev1.Node](s, resources.Nodes), lacksPod)
}

// nodeOf also knows the node of a daemon pod that is not scheduled yet.
func nodeOf(pod *corev1.Pod) string {
	affinity := ptr.Deref(ptr.Deref(pod.Spec.Affinity, corev1.Affinity{}).NodeAffinity, corev1.NodeAffinity{})
	for _, term := range ptr.Deref(affinity.RequiredDuringSchedulingIgnoredDuringExecution, corev1.NodeSelector{}).NodeSelectorTerms {
		for _, field := range term.MatchFields {
			if pod.Spec.NodeName == "" && field.Key == "metadata.name" && len(field.Values) == 1 {
				return field.Values[0]
			}
		}
	}
	return pod.Spec.NodeName
}

func unreachable(node *corev1.Node) bool {
	return slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status == corev1.ConditionUnknown
	})
}

// toleratesTaints tells whether the controller counts the node as desired. It is
// written out because the signature of ToleratesTaint differs between the
// versions of k8s.io/api that we must build with.
func toleratesTaints(pod *corev1.Pod, node *corev1.Node) bool {
	for _, taint := range node.Spec.Taints {
		tolerates := func(t corev1.Toleration) bool {
			return (t.Effect == "" || t.Effect == taint.Effect) && (t.Key == "" || t.Key == taint.Key) &&
				(t.Operator == corev1.TolerationOpExists || t.Value == taint.Value)
		}
		if taint.Effect != corev1.TaintEffectPreferNoSchedule && !slices.ContainsFunc(pod.Spec.Tolerations, tolerates) {
			return false
		}
	}
	return true
}
