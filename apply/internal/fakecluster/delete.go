package fakecluster

import (
	"encoding/json"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"
)

func (c *Cluster) delete(r request) (*unstructured.Unstructured, error) {
	var options metav1.DeleteOptions
	if err := json.Unmarshal(r.body, &options); err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	live, err := c.get(r)
	if err != nil {
		return nil, err
	}
	given := ptr.Deref(options.Preconditions, metav1.Preconditions{})
	uid, version := ptr.Deref(given.UID, ""), ptr.Deref(given.ResourceVersion, "")
	switch {
	case differs(uid, live.GetUID()):
		why := fmt.Errorf("the UID in the precondition (%s) does not match the UID in record (%s)", uid, live.GetUID())
		return nil, apierrors.NewConflict(r.resource.groupResource(), r.key.Name, why)
	case differs(version, live.GetResourceVersion()):
		why := fmt.Errorf("the ResourceVersion in the precondition (%s) does not match the ResourceVersion in record (%s)", version, live.GetResourceVersion())
		return nil, apierrors.NewConflict(r.resource.groupResource(), r.key.Name, why)
	case options.DryRun != nil, live.GetDeletionTimestamp() != nil:
		return live, nil
	}

	object := live.DeepCopy()
	object.SetDeletionTimestamp(ptr.To(metav1.NewTime(c.clock.Now())))
	switch {
	case r.key.Kind == "Namespace":
		set(object.Object, "Terminating", "status", "phase")
		c.commit(Terminating, r.user, object)
		c.emptyNamespace(object)
	case ptr.Deref(options.PropagationPolicy, "") == metav1.DeletePropagationForeground:
		object.SetFinalizers([]string{metav1.FinalizerDeleteDependents})
		c.commit(Terminating, r.user, object)
		c.after(collectionTime, object, c.remove)
	default:
		c.commit(Terminating, r.user, object)
		c.remove(object.DeepCopy())
	}
	return object, nil
}

func (c *Cluster) remove(object *unstructured.Unstructured) { c.commit(Removed, "", object) }
