package awaiters

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/status"
)

// beneathGrace is how long trouble beneath a custom resource must last. Its operator may be about to fix it.
const beneathGrace = 45 * time.Second

// relationsBeneath follows owner references down to the pods, once the wait is slow. A cluster-wide
// object's workloads may be in any namespace, but pods are watched only where it has one.
func relationsBeneath() (relations []Relation) {
	ownedBy := func(direct bool, owners ...schema.GroupVersionResource) func(Snapshot) []Selection {
		return func(s Snapshot) (selections []Selection) {
			if s.Slow && (direct || s.Live.GetNamespace() != "") {
				selections = []Selection{{Namespace: s.Live.GetNamespace(), Owner: s.Live.GetUID()}}
			}
			for _, resource := range owners {
				for _, owner := range s.Related[resource].Objects {
					selections = append(selections, Selection{Namespace: owner.GetNamespace(), Owner: owner.GetUID()})
				}
			}
			return slices.DeleteFunc(selections, func(selection Selection) bool { return selection.Owner == "" })
		}
	}
	for _, resource := range resources.Workloads {
		relations = append(relations, Relation{Resource: resource, Select: ownedBy(true)})
	}
	relations = append(relations,
		Relation{Resource: resources.ReplicaSets, Select: ownedBy(false, resources.Deployments)},
		Relation{Resource: resources.Pods, Select: ownedBy(false, resources.StatefulSets, resources.DaemonSets, resources.Jobs, resources.ReplicaSets)},
	)
	relations = append(relations, startupRelations(func(s Snapshot) []*corev1.Pod { return related[*corev1.Pod](s, resources.Pods) })...)
	for i := range relations {
		relations[i].Importance = ImportanceBestEffort // a narrow role costs only detail
	}
	return relations
}

// withPodsBeneath adds the trouble of the pods that a custom resource owns. They never delay its success.
func withPodsBeneath(s Snapshot, v Verdict) Verdict {
	if !s.Slow {
		return v
	}
	tree := newPodTree(s)
	known := map[string]bool{}
	for _, found := range tree.verdicts() {
		if v.Rule == suspendedRule {
			found.Troubles = reportOnly(found.Troubles)
		}
		for _, t := range found.Troubles {
			if t.After = max(t.After, beneathGrace); !known[t.Key] {
				v.Troubles, known[t.Key] = append(v.Troubles, t), true
			}
		}
		v.Holds, v.Subjects = append(v.Holds, timersOnly(found.Holds)...), append(v.Subjects, found.Subjects...)
	}
	if len(known) > 0 {
		v.Holds = append(v.Holds, Hold{Key: "beneath"}) // so that the troubles are timed even while the status is out of date
	}
	return v
}

// podTree is what a custom resource owns.
type podTree struct {
	Snapshot
	// pods are by each of their owners.
	pods map[types.UID][]*corev1.Pod
	// changed is when the spec last changed. An older pod may have the very trouble that the change is to fix.
	changed time.Time
}

func newPodTree(s Snapshot) podTree {
	tree := podTree{Snapshot: s, pods: map[types.UID][]*corev1.Pod{}}
	for _, pod := range related[*corev1.Pod](s, resources.Pods) {
		for _, owner := range pod.OwnerReferences {
			tree.pods[owner.UID] = append(tree.pods[owner.UID], pod)
		}
	}
	if status.Generation(s.Live) > 1 {
		tree.changed = writeTimes(s).Spec
		if tree.changed.IsZero() && !s.ClusterNow.IsZero() {
			tree.changed = tree.began().Truncate(time.Second)
		}
	}
	return tree
}

// began is the start of the wait, on the cluster's clock.
func (t podTree) began() time.Time { return t.ClusterNow.Add(t.Began.Sub(t.Now)) }

// verdicts has one for each set of pods that are alike. Only their troubles, holds and subjects count.
func (t podTree) verdicts() (all []Verdict) {
	for _, set := range related[*unstructured.Unstructured](t.Snapshot, resources.StatefulSets) {
		revision, _ := status.Field(set.Object, "status", "updateRevision").(string)
		all = append(all, t.survey(set, t.pods[set.GetUID()], func(pod *corev1.Pod) bool {
			return pod.Labels[appsv1.StatefulSetRevisionLabel] == revision && status.Current(set)
		}))
	}
	for _, set := range related[*unstructured.Unstructured](t.Snapshot, resources.DaemonSets) {
		generation := set.GetAnnotations()[templateGenerationAnnotation]
		all = append(all, t.survey(set, t.pods[set.GetUID()], func(pod *corev1.Pod) bool { return pod.Labels[templateGenerationLabel] == generation }))
	}
	return slices.Concat(all, t.replicaSets(), t.jobs(), t.barePods())
}

func (t podTree) replicaSets() (all []Verdict) {
	superseded := map[types.UID]bool{}
	sets := related[*appsv1.ReplicaSet](t.Snapshot, resources.ReplicaSets)
	for _, object := range related[*unstructured.Unstructured](t.Snapshot, resources.Deployments) {
		if d, err := decode[appsv1.Deployment](object); err == nil {
			newest := newReplicaSet(t.Snapshot, d)
			for _, set := range sets {
				superseded[set.UID] = superseded[set.UID] || metav1.IsControlledBy(set, d) && (set != newest || !status.Current(object))
			}
		}
	}
	for _, set := range sets {
		v := t.survey(set, t.pods[set.UID], func(*corev1.Pod) bool { return !superseded[set.UID] })
		v.Troubles = append(v.Troubles, replicaFailures(set)...)
		all = append(all, v)
	}
	return all
}

// jobs lets a failed Job fail the wait only if it failed during the wait, and no later Job may be its retry.
func (t podTree) jobs() (all []Verdict) {
	jobs := related[*unstructured.Unstructured](t.Snapshot, resources.Jobs)
	var latest time.Time
	for _, job := range jobs {
		if created := job.GetCreationTimestamp().Time; created.After(latest) {
			latest = created
		}
	}
	for _, job := range jobs {
		conditions, created := status.Conditions(job), job.GetCreationTimestamp().Time
		complete, _ := conditions.Find(string(batchv1.JobComplete))
		failure, _ := conditions.Find(string(batchv1.JobFailed))
		if complete.True() || failure.True() && created.Before(latest) || created.Before(t.changed) {
			continue
		}
		pods := slices.SortedStableFunc(slices.Values(t.pods[job.GetUID()]), newestFirst)
		v := t.survey(job, pods, func(*corev1.Pod) bool { return count(job.Object, "status", "succeeded") == 0 })
		if failure.True() {
			cause := Cause{Summary: "Job " + job.GetName() + " has failed: " + cmp.Or(failure.Message, failure.Reason), Reason: failure.Reason}
			v.Troubles = append(v.Troubles, Trouble{Key: "job/" + string(job.GetUID()), Cause: cause, Fatal: !failure.Time.Before(t.began().Truncate(time.Second))})
		}
		all = append(all, v)
	}
	return all
}

// barePods takes pods with the same images to be alike.
func (t podTree) barePods() (all []Verdict) {
	alike := map[string][]*corev1.Pod{}
	for _, pod := range t.pods[t.Live.GetUID()] {
		var images []string
		for _, c := range pod.Spec.Containers {
			images = append(images, c.Image)
		}
		key := strings.Join(images, " ")
		alike[key] = append(alike[key], pod)
	}
	for _, key := range slices.Sorted(maps.Keys(alike)) {
		pods := slices.SortedStableFunc(slices.Values(alike[key]), newestFirst)
		pods = append(pods[:1], slices.DeleteFunc(pods[1:], podEnded)...) // a later one may be the retry
		all = append(all, t.survey(t.Live, pods, func(*corev1.Pod) bool { return true }))
	}
	return all
}

// survey looks at pods as the rule of their owner would. Only those that run its newest template can fail the wait.
func (t podTree) survey(owner metav1.Object, pods []*corev1.Pod, isNewest func(*corev1.Pod) bool) Verdict {
	if len(pods) == 0 {
		return Verdict{}
	}
	own := Related{Synced: true, First: map[types.UID]metav1.Object{}}
	for _, pod := range pods {
		if first := firstSeen(t.Snapshot, pod); first != nil {
			own.First[pod.UID] = first
		}
	}
	s := t.Snapshot
	s.Related, s.Written = maps.Clone(s.Related), &unstructured.Unstructured{}
	s.Related[resources.Pods] = own
	survey := surveyPods(s, groupPods(s, pods, func(pod *corev1.Pod) podGroup {
		if isNewest(pod) && owner.GetDeletionTimestamp() == nil && (podReady(pod) || !pod.CreationTimestamp.Time.Before(t.changed)) {
			return currentPod
		}
		return keptPod
	}), 0)
	return Verdict{Holds: survey.holds, Troubles: survey.troubles, Subjects: survey.subjects}
}
