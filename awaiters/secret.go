package awaiters

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeawait/kubeawait/internal/status"
)

// secretFilled does not use [Typed], whose error could quote a value.
func secretFilled(s Snapshot) Verdict {
	if s.Live.Object["type"] != string(corev1.SecretTypeServiceAccountToken) {
		return stored(s)
	}
	if token, _ := status.Field(s.Live.Object, "data", corev1.ServiceAccountTokenKey).(string); token != "" {
		return Ready.Because("its token was issued")
	}
	return Progressing.Because("no token yet for service account %q", s.Live.GetAnnotations()[corev1.ServiceAccountNameKey]).Wanting("data.token")
}
