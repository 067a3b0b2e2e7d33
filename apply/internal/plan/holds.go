package plan

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/core"
)

// exclusive has the fields whose value only one object may have.
var exclusive = []string{"nodePort", "healthCheckNodePort", "clusterIP", "clusterIPs", "host", "hosts", "hostnames"}

// Holds reports whether a live object has what another of its kind was refused with the message: a
// node port, an address, a host, or a place in a quota.
func Holds(live *unstructured.Unstructured, refused core.Input, message string) bool {
	if strings.Contains(message, "exceeded quota") {
		return live.GetNamespace() == refused.Ref.Namespace
	}
	words, name := wordsOf(message), live.GetName()
	named := words[name] && name != refused.Ref.Name && name != refused.Ref.Namespace
	return named || slices.ContainsFunc(exclusiveValues(live), func(value string) bool { return words[value] })
}

// exclusiveValues returns the values of those fields in an object, which may be nil.
func exclusiveValues(object *unstructured.Unstructured) (values []string) {
	var visit func(value any, isExclusive bool)
	visit = func(value any, isExclusive bool) {
		switch value := value.(type) {
		case map[string]any:
			for key, member := range value {
				visit(member, slices.Contains(exclusive, key))
			}
		case []any:
			for _, item := range value {
				visit(item, isExclusive)
			}
		default:
			if isExclusive {
				values = append(values, fmt.Sprint(value))
			}
		}
	}
	if object != nil {
		visit(object.Object["spec"], false)
	}
	return values
}

// wordsOf returns all in a message that may be a name, a number or an address.
func wordsOf(message string) map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsFuncSeq(message, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.:*", r)
	}) {
		words[strings.TrimRight(word, ".:")] = true
	}
	return words
}
