package fakecluster

import (
	"errors"
	"fmt"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeawait/kubeawait/internal/status"
)

var errModified = errors.New("the object has been modified; please apply your changes to the latest version and try again")

func (c *Cluster) create(r request) (*unstructured.Unstructured, error) {
	sent, err := r.object()
	if err != nil {
		return nil, err
	}
	r.key.Name = sent.GetName()
	if c.objects[r.key] != nil {
		return nil, apierrors.NewAlreadyExists(r.resource.groupResource(), r.key.Name)
	}
	return c.store(r, sent, replaceFields(nil, sent, r.query.Get("fieldManager")))
}

func (c *Cluster) update(r request) (*unstructured.Unstructured, error) {
	sent, err := r.object()
	if err != nil {
		return nil, err
	}
	live, err := c.get(r)
	if err != nil {
		return nil, err
	}
	return c.store(r, sent, replaceFields(live, sent, r.query.Get("fieldManager")))
}

func (c *Cluster) apply(r request) (*unstructured.Unstructured, error) {
	sent, err := r.object()
	if err != nil {
		return nil, err
	}
	merged, err := applyFields(c.objects[r.key], sent, r.query.Get("fieldManager"), r.query.Get("force") == "true")
	if err != nil {
		return nil, err
	}
	return c.store(r, sent, merged)
}

func (r request) object() (*unstructured.Unstructured, error) {
	sent := &unstructured.Unstructured{}
	if err := sent.UnmarshalJSON(r.body); err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	sent.SetNamespace(r.key.Namespace)
	return sent, nil
}

// store validates the result of a write, and stores it unless this is a dry run.
func (c *Cluster) store(r request, sent, result *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	live, effect := c.objects[r.key], Updated
	switch {
	case live == nil:
		if err := c.checkNamespace(r); err != nil {
			return nil, err
		}
		effect = Created
		c.initialize(r, result)
	case differs(sent.GetResourceVersion(), live.GetResourceVersion()), differs(sent.GetUID(), live.GetUID()):
		return nil, apierrors.NewConflict(r.resource.groupResource(), r.key.Name, errModified)
	case r.key.Kind == "Job" && !sameAt(live, result, "spec", "template"):
		immutable := field.Invalid(field.NewPath("spec", "template"), "", "field is immutable")
		return nil, apierrors.NewInvalid(live.GroupVersionKind().GroupKind(), r.key.Name, field.ErrorList{immutable})
	case reflect.DeepEqual(live.Object, result.Object):
		effect = Unchanged
	case !sameAt(live, result, "spec"):
		result.SetGeneration(live.GetGeneration() + 1)
	}
	if r.isDryRun() {
		return result, nil
	}
	c.commit(effect, r.user, result)
	if effect == Created && r.key.Kind == "Job" {
		c.runJob(result)
	}
	return result, nil
}

// differs reports whether a precondition is given, and fails.
func differs[T ~string](given, live T) bool { return given != "" && given != live }

func sameAt(a, b *unstructured.Unstructured, path ...string) bool {
	return reflect.DeepEqual(status.Field(a.Object, path...), status.Field(b.Object, path...))
}

// checkNamespace refuses a creation in a namespace that is missing or terminating.
func (c *Cluster) checkNamespace(r request) error {
	switch namespace := c.objects[Key{Kind: "Namespace", Name: r.key.Namespace}]; {
	case r.key.Kind == "Namespace":
	case namespace == nil:
		return apierrors.NewNotFound(resource{plural: "namespaces"}.groupResource(), r.key.Namespace)
	case namespace.GetDeletionTimestamp() != nil:
		why := fmt.Errorf("unable to create new content in namespace %s because it is being terminated", r.key.Namespace)
		return apierrors.NewForbidden(r.resource.groupResource(), r.key.Name, why)
	}
	return nil
}

func (c *Cluster) initialize(r request, object *unstructured.Unstructured) {
	object.SetUID(types.UID(fmt.Sprint("uid-", len(c.changes)+1)))
	object.SetCreationTimestamp(metav1.NewTime(c.clock.Now()))
	switch {
	case r.key.Kind == "Namespace":
		object.Object["status"] = map[string]any{"phase": "Active"}
	case r.resource.hasStatus:
		object.SetGeneration(1)
		object.Object["status"] = map[string]any{}
	}
}
