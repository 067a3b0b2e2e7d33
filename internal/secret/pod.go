package secret

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// OfPod hides what a pod's containers may print: the values of the given Secrets, and those of
// its variables that are named like a credential. It makes no exception for names, so use
// it only on the containers' own output.
func OfPod(pod *corev1.PodSpec, secrets []*unstructured.Unstructured) Redactor {
	values, _ := valuesAndNames(secrets)
	for _, container := range slices.Concat(pod.InitContainers, pod.Containers) {
		for _, variable := range container.Env {
			if namesCredential.MatchString(variable.Name) && !strings.HasPrefix(variable.Value, "/") { // a path is not a credential
				values = append(values, variable.Value)
			}
			values = append(values, credentialsIn(variable.Value)...)
		}
	}
	return newRedactor(values, nil, (*set).addFound)
}
