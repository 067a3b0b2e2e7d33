package await

import (
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeawait/kubeawait/await/internal/judge"
	"github.com/kubeawait/kubeawait/await/internal/object"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/settings"
)

// request is the input of one call. It never changes.
type request struct {
	call    *call
	awaiter awaiters.Awaiter
	// These are copies of the caller's objects. previous and sent may be nil.
	given, previous, sent *unstructured.Unstructured
}

// newRequest copies a call's objects. Beside an error it returns what it has, to be reported with it.
func newRequest(input runtime.Object, c *call) (request, error) {
	r := request{call: c}
	given, err := object.Unstructured(input, c.scheme)
	if err != nil {
		return r, err
	}
	r.given, r.awaiter = object.Copy(given, c.keepManagedFields), c.lookup(given.GroupVersionKind())
	if r.previous, err = c.copyOptional(c.previous); err != nil {
		return r, fmt.Errorf("the previous object: %w", err)
	}
	if r.sent, err = c.copyOptional(c.sent); err != nil {
		return r, fmt.Errorf("the object that was sent: %w", err)
	}
	c.previous, c.sent = nil, nil // the caller's may be large, and can now be freed
	return r, nil
}

// copyOptional copies the object of an option, which may be nil.
func (c *call) copyOptional(input runtime.Object) (*unstructured.Unstructured, error) {
	if object.IsNil(input) {
		return nil, nil
	}
	u, err := object.Unstructured(input, c.scheme)
	if err != nil {
		return nil, err
	}
	return object.Copy(u, false), nil
}

// newRequest is for an object that is to be found in the cluster.
func (c *Client) newRequest(input runtime.Object, options []Option) (request, error) {
	r, err := newRequest(input, newCall(c.defaults, options))
	if err == nil && r.given.GetName() == "" {
		err = errors.New("the object has no name: pass the API server's response to the write")
	}
	if err == nil {
		c.sharer.Share(r.given)
		object.Share(r.previous, r.given)
	}
	return r, err
}

// redactor hides what the host named and, if the object is a Secret, its values.
func (r request) redactor() secret.Redactor {
	return r.call.redactor.And(secret.Of(r.given)).And(secret.Of(r.previous))
}

// settings works out those in force, from the annotations of a version of the object and those of its CRD.
// Anyone may have written those, so a bad one is only a warning. Only a bad option is an error.
func (r request) settings(annotated *unstructured.Unstructured, crdAnnotations map[string]string, except ...string) (values settings.Values, warnings []string, err error) {
	layers, notStrings := r.call.layers(annotated, crdAnnotations)
	layers.Kind = r.given.GroupVersionKind().GroupKind()
	for _, key := range except {
		delete(layers.Annotations, key)
	}
	values, bad, err := settings.ParseLive(layers)
	return values, settings.Warnings(append(notStrings, bad...)), err
}

func (r request) rule(hook awaiters.Hook, values settings.Values) judge.Rule {
	return judge.Rule{Awaiter: r.awaiter, Hook: hook, Settings: values}
}
