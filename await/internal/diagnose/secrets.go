package diagnose

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/util/workqueue"

	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/retry"
)

const concurrentSecrets = 8

// podSecrets reads the Secrets that the pods of one failure use, each once.
type podSecrets struct {
	client dynamic.Interface
	clock  clock.Clock
	seen   awaiters.Snapshot
	read   map[types.NamespacedName]*unstructured.Unstructured // nil for one that is absent or forbidden
}

// newPodSecrets takes the wait's snapshot, whose pods need no request.
func newPodSecrets(client dynamic.Interface, c clock.Clock, seen awaiters.Snapshot) podSecrets {
	return podSecrets{client, c, seen, map[types.NamespacedName]*unstructured.Unstructured{}}
}

// of returns what a pod's output must not show. It skips Secrets that are absent, and those that
// RBAC hides.
func (p podSecrets) of(ctx context.Context, name string) (secret.Redactor, error) {
	pod, err := p.pod(ctx, name)
	if pod == nil {
		return secret.Redactor{}, err
	}
	names := sets.New[types.NamespacedName]()
	for _, source := range resources.SourcesOf(&pod.Spec) {
		if source.Kind == "Secret" {
			names.Insert(types.NamespacedName{Namespace: pod.Namespace, Name: source.Name})
		}
	}
	if err := p.readAll(ctx, names.Difference(sets.KeySet(p.read)).UnsortedList()); err != nil {
		return secret.Redactor{}, err
	}
	var used []*unstructured.Unstructured
	for name := range names {
		used = append(used, p.read[name])
	}
	return secret.OfPod(&pod.Spec, used), nil
}

func (p podSecrets) readAll(ctx context.Context, names []types.NamespacedName) error {
	found, errs := make([]*unstructured.Unstructured, len(names)), make([]error, len(names))
	// With a context that never ends no Secret is skipped: each read reports the end of ctx itself.
	workqueue.ParallelizeUntil(context.Background(), concurrentSecrets, len(names), func(i int) {
		found[i], errs[i] = p.get(ctx, resources.Secrets, names[i])
	})
	for i, name := range names {
		if errs[i] == nil {
			p.read[name] = found[i]
		}
	}
	return cmp.Or(errs...)
}

// podIn returns nil for a pod that the snapshot lacks. That of a cluster-wide object may be in any namespace.
func podIn(s awaiters.Snapshot, name string) *corev1.Pod {
	pods := s.Related[resources.Pods].Objects
	if s.Live.GetAPIVersion() == "v1" && s.Live.GetKind() == "Pod" {
		pods = append(slices.Clip(pods), resources.Typed(resources.Pods, s.Live))
	}
	for _, object := range pods {
		if pod, ok := object.(*corev1.Pod); ok && pod.Name == name && pod.Namespace == cmp.Or(s.Live.GetNamespace(), pod.Namespace) {
			return pod
		}
	}
	return nil
}

func (p podSecrets) pod(ctx context.Context, name string) (*corev1.Pod, error) {
	if pod := podIn(p.seen, name); pod != nil {
		return pod, nil
	}
	object, err := p.get(ctx, resources.Pods, types.NamespacedName{Namespace: p.seen.Live.GetNamespace(), Name: name})
	if object == nil {
		return nil, err
	}
	pod, _ := resources.Typed(resources.Pods, object).(*corev1.Pod)
	return pod, nil
}

// get returns nil, and no error, for an object that is absent or forbidden.
func (p podSecrets) get(ctx context.Context, resource schema.GroupVersionResource, name types.NamespacedName) (*unstructured.Unstructured, error) {
	var object *unstructured.Unstructured
	err := retry.Do(ctx, p.clock, retry.Transient, func(ctx context.Context) (err error) {
		object, err = p.client.Resource(resource).Namespace(name.Namespace).Get(ctx, name.Name, metav1.GetOptions{})
		return err
	})
	switch {
	case err == nil:
		return object, nil
	case kube.IsAbsent(err), apierrors.IsForbidden(err):
		return nil, nil
	}
	return nil, fmt.Errorf("reading %s/%s: %w", resource.Resource, name.Name, err)
}
