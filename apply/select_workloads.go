package apply

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/await"
)

var (
	replicaSet = schema.GroupKind{Group: "apps", Kind: "ReplicaSet"}
	job        = schema.GroupKind{Group: "batch", Kind: "Job"}
	cronJob    = schema.GroupKind{Group: "batch", Kind: "CronJob"}
	// controllerKinds has the built-in controllers of each kind. Their rules know which of the
	// objects that they control matter: not an old pod, nor a failed attempt of a Job.
	controllerKinds = map[schema.GroupKind][]schema.GroupKind{
		{Kind: "Pod"}: {replicaSet, job, {Group: "apps", Kind: "StatefulSet"}, {Group: "apps", Kind: "DaemonSet"}, {Kind: "ReplicationController"}},
		replicaSet:    {{Group: "apps", Kind: "Deployment"}},
		job:           {cronJob},
	}
)

// match is what a selection keeps of an object.
type match struct {
	ref      await.Ref
	uid      types.UID
	deleting bool
	run      podRun // zero unless replaced pods are to be left out
	// controller is nil unless it is among the controllerKinds.
	controller *metav1.OwnerReference
}

func matchOf(ref await.Ref, object *unstructured.Unstructured) match {
	m := match{ref: ref, uid: object.GetUID(), deleting: object.GetDeletionTimestamp() != nil}
	owner := metav1.GetControllerOf(object)
	if owner != nil && slices.Contains(controllerKinds[ref.GroupVersionKind().GroupKind()], kindOfOwner(owner)) {
		m.controller = owner
	}
	return m
}

func kindOfOwner(owner *metav1.OwnerReference) schema.GroupKind {
	return schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind()
}

// workloads finds the workloads that control the matches of one selection.
type workloads struct {
	client *Client
	// known has the matches and the controllers that have been read, with nil for one that is gone.
	known map[types.UID]*match
}

// of returns the workload that controls a match, or the match itself if there is none.
// It returns nil if the workload is gone, since the garbage collector is about to delete the match.
func (w workloads) of(ctx context.Context, m *match) (*match, error) {
	for m != nil && m.controller != nil {
		controller, known := w.known[m.controller.UID]
		if !known && kindOfOwner(m.controller) == cronJob {
			break // a CronJob says nothing of its Jobs, so one that was selected without it counts by itself
		}
		if !known {
			var err error
			controller, err = w.readController(ctx, m)
			if err != nil {
				return nil, err
			}
			w.known[m.controller.UID] = controller
		}
		if controller != nil && controller.ref.Kind != m.controller.Kind { // a forged reference could make a cycle
			break
		}
		m = controller
	}
	return m, nil
}

func (w workloads) readController(ctx context.Context, m *match) (*match, error) {
	owner := m.controller
	ref := await.Ref{APIVersion: kindOfOwner(owner).WithVersion("v1").GroupVersion().String(), Kind: owner.Kind, Namespace: m.ref.Namespace, Name: owner.Name}
	in, err := w.client.kinds.Find(ctx, core.Reference(ref))
	if err == nil {
		in, err = w.client.reader.Read(ctx, in, false)
	}
	if err != nil || in.Live == nil || in.Live.GetUID() != owner.UID {
		return nil, err
	}
	controller := matchOf(ref, in.Live)
	return &controller, nil
}
