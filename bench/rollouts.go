package main

import (
	"context"
	"fmt"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
)

// A final is the first version of a Deployment that had rolled out, and when we saw it.
type final struct {
	version uint64
	at      time.Time
}

// watchRollouts follows every version of a new namespace's Deployments. The function
// that it returns waits until size of them have rolled out, and gives them by name.
func watchRollouts(ctx context.Context, client kubernetes.Interface, namespace string, size int) (func() (map[string]final, error), error) {
	deployments := client.AppsV1().Deployments(namespace)
	empty, err := deployments.List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	stream, err := watchtools.NewRetryWatcherWithContext(ctx, empty.ResourceVersion, &cache.ListWatch{WatchFuncWithContext: deployments.Watch})
	if err != nil {
		return nil, err
	}
	finals, ended := map[string]final{}, make(chan error, 1)
	go func() {
		defer stream.Stop()
		ended <- collect(stream, finals, size)
	}()
	return func() (map[string]final, error) { return finals, <-ended }, nil
}

func collect(stream *watchtools.RetryWatcher, finals map[string]final, size int) error {
	for event := range stream.ResultChan() {
		now := time.Now()
		deployment, ok := event.Object.(*appsv1.Deployment)
		if !ok {
			return fmt.Errorf("the benchmark's own watch: %w", apierrors.FromObject(event.Object))
		}
		if _, seen := finals[deployment.Name]; seen || !rolledOut(deployment) {
			continue
		}
		version, err := strconv.ParseUint(deployment.ResourceVersion, 10, 64)
		if err != nil {
			return err
		}
		finals[deployment.Name] = final{version: version, at: now}
		if len(finals) == size {
			return nil
		}
	}
	return fmt.Errorf("only %d of %d Deployments rolled out", len(finals), size)
}

func rolledOut(deployment *appsv1.Deployment) bool {
	want, status := *deployment.Spec.Replicas, deployment.Status
	return status.ObservedGeneration >= deployment.Generation &&
		status.Replicas == want && status.UpdatedReplicas == want && status.AvailableReplicas == want
}
