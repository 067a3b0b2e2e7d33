package await

import (
	"maps"
	"slices"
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

// Validate checks an object's annotations and the options, with no cluster. Call it before the write. A wait only warns
// of a bad annotation, since someone else may have added it. The error matches [ErrInvalid], and names the setting and a valid value.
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
	layers, notStrings := c.layers(u, nil)
	_, err = settings.Parse(layers)
	if len(notStrings) > 0 {
		err = notStrings[0]
	}
	if err != nil {
		return invalidFor(RefOf(u), err, request{call: c, given: u}.redactor())
	}
	return nil
}

// layers returns the sources of the call's settings, and the object's annotations that cannot be one. Without an object, they are only the options.
func (c *call) layers(annotated *unstructured.Unstructured, crdAnnotations map[string]string) (l settings.Layers, notStrings []*settings.Error) {
	l = settings.Layers{Call: c.settings, Defaults: c.defaults}
	if annotated != nil && !c.ignoreAnnotations {
		l.Annotations, notStrings = annotationsOf(annotated)
		l.Definition = crdAnnotations
	}
	return l, notStrings
}

// annotationsOf returns a copy of the annotations, and the settings among them that are not strings.
// GetAnnotations would drop them all for one of those.
func annotationsOf(u *unstructured.Unstructured) (annotations map[string]string, notStrings []*settings.Error) {
	field, _, _ := unstructured.NestedFieldNoCopy(u.Object, "metadata", "annotations")
	if typed, ok := field.(map[string]string); ok {
		return maps.Clone(typed), nil
	}
	given, _ := field.(map[string]any)
	annotations = make(map[string]string, len(given))
	for _, key := range slices.Sorted(maps.Keys(given)) {
		switch value := given[key].(type) {
		case nil:
		case string:
			annotations[key] = value
		default:
			if strings.HasPrefix(key, "kubeawait.io/") || strings.HasPrefix(key, "pulumi.com/") {
				notStrings = append(notStrings, &settings.Error{Key: key, Problem: "an annotation must be a string: put its value in quotes"})
			}
		}
	}
	return annotations, notStrings
}
