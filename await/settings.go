package await

import (
	"fmt"
	"maps"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeawait/kubeawait/await/internal/object"
	"github.com/kubeawait/kubeawait/internal/settings"
)

// Setting describes one setting, for help texts and provider schemas.
type Setting struct {
	// Name is what [Set] takes, and the annotation's key without "kubeawait.io/".
	Name string
	// Values, Default and Help are prose.
	Values, Default, Help string
}

// Settings lists the settings that affect a wait.
func Settings() []Setting {
	var list []Setting
	for _, d := range settings.Definitions() {
		if d.Wait {
			list = append(list, Setting{Name: d.Name, Values: d.Values, Default: d.Default, Help: d.Help})
		}
	}
	return list
}

// Validate checks an object's annotations and the options, with no cluster. Call it
// before the write: afterwards a bad setting is an error on an object that exists.
// The error matches [ErrInvalid], and names the setting and a good value.
func Validate(object runtime.Object, options ...Option) error {
	return validate(object, newCall(options))
}

// Validate is the function [Validate], with the Client's defaults.
func (c *Client) Validate(object runtime.Object, options ...Option) error {
	return validate(object, newCall(c.defaults, options))
}

func validate(given runtime.Object, c *call) error {
	u, err := object.Unstructured(given, c.scheme)
	if err != nil {
		return invalid(Ref{}, err)
	}
	r := request{call: c, given: u}
	if _, err := r.settings(u, nil); err != nil {
		return invalidFor(RefOf(u), err, r.redactor())
	}
	return nil
}

// annotationsOf returns a copy of the annotations. GetAnnotations would drop them all if one is not a string.
func annotationsOf(u *unstructured.Unstructured) (map[string]string, error) {
	field, _, _ := unstructured.NestedFieldNoCopy(u.Object, "metadata", "annotations")
	if typed, ok := field.(map[string]string); ok {
		return maps.Clone(typed), nil
	}
	given, _ := field.(map[string]any)
	annotations := make(map[string]string, len(given))
	for key, value := range given {
		switch value := value.(type) {
		case nil:
		case string:
			annotations[key] = value
		default:
			if strings.HasPrefix(key, "kubeawait.io/") || strings.HasPrefix(key, "pulumi.com/") {
				return nil, fmt.Errorf("%s: an annotation must be a string: put its value in quotes", key)
			}
		}
	}
	return annotations, nil
}
