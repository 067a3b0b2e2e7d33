package secret

import (
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/status"
)

// OfPod hides what a pod's containers may print: the values of the given Secrets, and those of
// its variables that are named like a credential. It makes no exception for names, so use
// it only on the containers' own output.
func OfPod(pod *corev1.PodSpec, secrets []*unstructured.Unstructured) Redactor {
	values, _ := valuesAndNames(secrets)
	for _, container := range slices.Concat(pod.InitContainers, pod.Containers) {
		for _, variable := range container.Env {
			values = append(values, credentialsOf(variable.Name, variable.Value)...)
		}
	}
	return newRedactor(values, nil, (*set).addFound)
}

// Variables returns a Secret, as [Holding] does, with the credentials that an object has in plain text: the values
// of the environment variables, at any depth, and of a ConfigMap's keys that are named like a credential.
func Variables(object map[string]any) *unstructured.Unstructured {
	values := credentialsBelow(object)
	if object["kind"] == "ConfigMap" {
		for key, value := range status.Map(object, "data") {
			if text, _ := value.(string); isCredential(key, text) {
				values = append(values, text)
			}
		}
	}
	return Holding(values)
}

// credentialsBelow searches the whole value, since a custom resource may have its variables anywhere.
func credentialsBelow(value any) (found []string) {
	switch value := value.(type) {
	case map[string]any:
		name, _ := value["name"].(string)
		if text, isVariable := value["value"].(string); isVariable {
			return credentialsOf(name, text)
		}
		for _, member := range value {
			found = append(found, credentialsBelow(member)...)
		}
	case []any:
		for _, item := range value {
			found = append(found, credentialsBelow(item)...)
		}
	}
	return found
}

// credentialsOf returns a variable's value if that is a credential, and the credentials within it.
func credentialsOf(name, value string) []string {
	if isCredential(name, value) {
		return append(credentialsIn(value), value)
	}
	return credentialsIn(value)
}

// filePath matches a path such as /etc/tls/key, but hardly ever a key in base64 that happens to begin with a slash.
var filePath = regexp.MustCompile(`^(/[a-z0-9._-]+){2,}/?$`)

func isCredential(name, value string) bool {
	return namesCredential.MatchString(name) && !filePath.MatchString(value)
}
