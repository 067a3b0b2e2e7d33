package diagnose

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/dynamic"

	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/retry"
)

const concurrentSecrets = 8

// PodSecrets reads the Secrets that the pods of one namespace use.
type PodSecrets struct {
	Client    dynamic.Interface
	Clock     clock.Clock
	Namespace string
	// Seen has the pods that need no request.
	Seen []metav1.Object
}

// Of returns what a pod's output must not show. It passes over a Secret that is absent or that
// the role may not read. With any other error, the result hides only some of the secrets.
func (p PodSecrets) Of(ctx context.Context, name string) (secret.Redactor, error) {
	pod, err := p.pod(ctx, name)
	if pod == nil {
		return secret.Redactor{}, err
	}
	names := sets.New[string]()
	for _, source := range resources.SourcesOf(&pod.Spec) {
		if source.Kind == "Secret" {
			names.Insert(source.Name)
		}
	}
	found, errs := make([]*unstructured.Unstructured, len(names)), make([]error, len(names))
	var reads sync.WaitGroup
	slots := make(chan struct{}, concurrentSecrets)
	for i, name := range sets.List(names) {
		slots <- struct{}{}
		reads.Go(func() {
			found[i], errs[i] = p.get(ctx, resources.Secrets, name)
			<-slots
		})
	}
	reads.Wait()
	return secret.OfPod(&pod.Spec, found), cmp.Or(errs...)
}

func (p PodSecrets) pod(ctx context.Context, name string) (*corev1.Pod, error) {
	for _, object := range p.Seen {
		if pod, ok := object.(*corev1.Pod); ok && pod.Name == name && pod.Namespace == p.Namespace {
			return pod, nil
		}
	}
	object, err := p.get(ctx, resources.Pods, name)
	if object == nil {
		return nil, err
	}
	pod, _ := resources.Typed(resources.Pods, object).(*corev1.Pod)
	return pod, nil
}

// get returns nil, and no error, for an object that is absent or forbidden.
func (p PodSecrets) get(ctx context.Context, resource schema.GroupVersionResource, name string) (*unstructured.Unstructured, error) {
	var object *unstructured.Unstructured
	err := retry.Do(ctx, p.Clock, retry.Transient, func(ctx context.Context) (err error) {
		object, err = p.Client.Resource(resource).Namespace(p.Namespace).Get(ctx, name, metav1.GetOptions{})
		return err
	})
	switch {
	case err == nil:
		return object, nil
	case kube.IsAbsent(err), apierrors.IsForbidden(err):
		return nil, nil
	}
	return nil, fmt.Errorf("reading %s/%s: %w", resource.Resource, name, err)
}
