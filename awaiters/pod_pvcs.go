package awaiters

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/shell"
)

// pvcsOfUnscheduledPod selects up to two PVCs, of the first such pod that has any.
func pvcsOfUnscheduledPod(pods []*corev1.Pod) (selections []Selection) {
	for _, pod := range pods {
		for _, volume := range pod.Spec.Volumes {
			switch {
			case pod.Spec.NodeName != "":
			case volume.PersistentVolumeClaim != nil:
				selections = append(selections, Selection{Namespace: pod.Namespace, Name: volume.PersistentVolumeClaim.ClaimName})
			case volume.Ephemeral != nil:
				selections = append(selections, Selection{Namespace: pod.Namespace, Name: pod.Name + "-" + volume.Name})
			}
		}
		if len(selections) > 0 {
			break
		}
	}
	return selections[:min(len(selections), 2)]
}

// unboundPVC returns the first of the related PVCs that is not bound, or nil.
func unboundPVC(s Snapshot) *corev1.PersistentVolumeClaim {
	for _, pvc := range related[*corev1.PersistentVolumeClaim](s, resources.PVCs) {
		if pvc.Status.Phase != corev1.ClaimBound {
			return pvc
		}
	}
	return nil
}

func eventsOfUnboundPVC(s Snapshot) []Selection {
	if pvc := unboundPVC(s); pvc != nil {
		return []Selection{{Namespace: pvc.Namespace, About: pvc.UID}}
	}
	return nil
}

// bindingTroubles says why a PVC, which it calls by name, does not bind. The volume controller gives that in a Normal
// event. A Warning is the provisioner's, and says more.
func bindingTroubles(pvc *corev1.PersistentVolumeClaim, events eventIndex, name string) []Trouble {
	var why *corev1.Event
	for _, event := range events[pvc.UID] {
		isWarning := event.Type == corev1.EventTypeWarning
		explains := isWarning || event.Reason == "FailedBinding" || event.Reason == "ExternalProvisioning"
		if explains && (why == nil || isWarning && why.Type != corev1.EventTypeWarning) {
			why = event
		}
	}
	if why == nil {
		return nil
	}
	return []Trouble{{Key: "binding/" + string(pvc.UID), Cause: Cause{
		Summary: fmt.Sprintf("%s is not bound: %s", name, why.Message), Reason: why.Reason,
		Try: shell.Kubectl(pvc.Namespace, "describe", []string{"persistentvolumeclaim", pvc.Name}),
	}}}
}
