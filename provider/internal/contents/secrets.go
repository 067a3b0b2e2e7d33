package contents

import (
	"regexp"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/status"
)

// maxPlainDigits is the length of a port.
const maxPlainDigits = 5

var (
	// naming has the keys whose values say what an object is or refers to. A failure could not be explained without them.
	naming = sets.New("apiVersion", "kind", "name", "generateName", "namespace", "image", "labels", "selector", "matchLabels", "openAPIV3Schema")
	// freeForm has the keys under which even a plain word may be a secret.
	freeForm = regexp.MustCompile(`^(value|data|args|command)$|(?i:pass|pwd|token|credential)`)
	// plainWord matches such values as Always and ClusterIP. Any message is made of these.
	plainWord = regexp.MustCompile(`^[A-Za-z]{1,12}$`)
)

// Secrets returns the objects from which a redactor learns what to hide: the manifests, and a Secret that
// holds the values of the marked texts. A program marks a whole text, and so does not say which value is the secret.
func (c Contents) Secrets() []*unstructured.Unstructured {
	var values []string
	for _, o := range c.Objects {
		if o.secret && !secret.Is(o) {
			values = appendValues(values, o.Object.Object, false)
		}
	}
	return append(c.Manifests(nil), secret.Holding(values))
}

func appendValues(values []string, value any, isFreeForm bool) []string {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			if isFreeForm || !naming.Has(key) {
				values = appendValues(values, member, isFreeForm || freeForm.MatchString(key))
			}
		}
	case []any:
		for _, item := range value {
			values = appendValues(values, item, isFreeForm)
		}
	case string:
		if isFreeForm || !plainWord.MatchString(value) {
			values = append(values, value)
		}
	case int64, float64:
		if digits, _ := status.Scalar(value); isFreeForm || len(digits) > maxPlainDigits {
			values = append(values, digits)
		}
	}
	return values
}
