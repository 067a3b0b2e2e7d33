package manifest

import (
	"cmp"
	"fmt"
	"reflect"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/internal/hooks"
)

// Writable checks that the objects can be written together, and returns them without
// exact repeats. It refuses one object twice with different contents, a malformed name or
// apiVersion, and a label or annotation that is not a string. For the comparison, an object that
// names no namespace is in the given one. Objects with only a generateName never repeat, nor do
// a chart's hooks for a deletion, a rollback or a test, which are not written with the rest. Any other
// hook may share its name with an ordinary object, or with a hook for other events.
func Writable(objects []Object, namespace string) ([]Object, error) {
	type identity struct {
		schema.GroupKind
		namespace, name, hook string
	}
	seen := make(map[identity]Object, len(objects))
	distinct := make([]Object, 0, len(objects))
	for _, object := range objects {
		if object.unwritable != nil {
			return nil, object.unwritable
		}
		id := identity{object.GroupVersionKind().GroupKind(), cmp.Or(object.GetNamespace(), namespace), object.GetName(), hooks.Of(object.Unstructured).Mark}
		first, repeated := seen[id]
		switch {
		case hooks.NotForDeploy(object.Unstructured) != "":
			distinct = append(distinct, object)
		case !repeated || id.name == "":
			seen[id] = object
			distinct = append(distinct, object)
		case !sameButForNamespace(first, object):
			return nil, &Error{File: object.File, Line: object.Line, Err: fmt.Errorf(
				"%s %s is also at %s:%d, with different contents", id.Kind, id.name, first.File, first.Line)}
		}
	}
	return distinct, nil
}

func sameButForNamespace(a, b Object) bool {
	x, y := a.DeepCopy(), b.DeepCopy()
	x.SetNamespace("")
	y.SetNamespace("")
	return reflect.DeepEqual(x.Object, y.Object)
}
