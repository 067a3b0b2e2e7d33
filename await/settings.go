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

// Settings lists the settings that bear on a wait.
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
	annotations, err := annotationsOf(u)
	if err == nil {
		_, err = settings.Parse(settings.Layers{Call: c.settings, Annotations: annotations, Defaults: c.defaults})
	}
	if err != nil {
		return invalidFor(RefOf(u), err, c.redactorFor(u))
	}
	return nil
}

// configure works out the settings in force for an object.
func (w *wait) configure(object *unstructured.Unstructured) error {
	layers := settings.Layers{Call: w.call.settings, Definition: w.definition, Defaults: w.call.defaults, Kind: w.ref.GroupVersionKind().GroupKind()}
	annotations, err := annotationsOf(object)
	if w.op == following { // the writer's wish not to wait is why there is a separate wait
		annotations = maps.Clone(annotations)
		delete(annotations, "kubeawait.io/skip")
		delete(annotations, "pulumi.com/skipAwait")
	}
	values := w.settings
	if layers.Annotations = annotations; err == nil {
		values, err = settings.Parse(layers)
	}
	if err != nil && w.op == deletion { // the request has been sent: a typo must not end its wait
		w.warn("ignoring its annotations: " + err.Error())
		layers.Annotations, layers.Definition = nil, nil
		values, err = settings.Parse(layers)
	}
	if err == nil {
		w.settings = values
	}
	return err
}

// annotationsOf is GetAnnotations, which would drop them all if one is no string.
func annotationsOf(u *unstructured.Unstructured) (map[string]string, error) {
	field, _, _ := unstructured.NestedFieldNoCopy(u.Object, "metadata", "annotations")
	if typed, ok := field.(map[string]string); ok {
		return typed, nil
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
