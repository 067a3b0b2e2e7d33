package awaiters

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeawait/kubeawait/internal/status"
)

func namespaceActive(_ Snapshot, namespace *corev1.Namespace) Verdict {
	switch namespace.Status.Phase {
	case corev1.NamespaceActive:
		return Ready.Because("active")
	case corev1.NamespaceTerminating:
		return Failed.Because("it is being deleted").Wanting("phase Active")
	}
	return Progressing.Because("not yet active").Wanting("phase Active")
}

// namespaceDeletion adds what the namespace controller says is left.
func namespaceDeletion(s Snapshot) Verdict {
	v := deletion(s)
	for _, c := range status.Conditions(s.Live) {
		if c.True() && s.Live.GetDeletionTimestamp() != nil {
			v.Troubles = append(v.Troubles, Trouble{Key: c.Type, Cause: Cause{Summary: c.Message, Reason: c.Reason}})
		}
	}
	return v
}
