package fakecluster

import (
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
)

func (c *Cluster) get(r request) (*unstructured.Unstructured, error) {
	if c.objects[r.key] == nil {
		return nil, apierrors.NewNotFound(r.resource.groupResource(), r.key.Name)
	}
	return c.objects[r.key], nil
}

// list ignores a limit, as a server may.
func (c *Cluster) list(r request) (*unstructured.UnstructuredList, error) {
	matches, err := r.selector()
	if err != nil {
		return nil, err
	}
	list := &unstructured.UnstructuredList{}
	list.SetAPIVersion(apiVersionOf(r.resource.group))
	list.SetKind(r.resource.kind + "List")
	list.SetResourceVersion(c.version())
	for _, object := range c.matching(matches) {
		list.Items = append(list.Items, *object)
	}
	return list, nil
}

// selector returns the test for the objects of a list or a watch.
func (r request) selector() (func(*unstructured.Unstructured) bool, error) {
	byLabels, err := labels.Parse(r.query.Get("labelSelector"))
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	byFields, err := fields.ParseSelector(r.query.Get("fieldSelector"))
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	return func(object *unstructured.Unstructured) bool {
		if object.GetKind() != r.key.Kind || r.key.Namespace != "" && object.GetNamespace() != r.key.Namespace {
			return false
		}
		values := fields.Set{}
		for _, wanted := range byFields.Requirements() {
			values[wanted.Field], _, _ = unstructured.NestedString(object.Object, strings.Split(wanted.Field, ".")...)
		}
		return byFields.Matches(values) && byLabels.Matches(labels.Set(object.GetLabels()))
	}, nil
}
