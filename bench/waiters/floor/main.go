// Command floor is the least that a waiter with client-go can do while it sees pods. It watches Deployments,
// ReplicaSets and pods in protobuf, decodes every event, keeps none, and judges by the Deployment's own counts.
// It writes as the other waiters do, since that is the host's work.
package main

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"

	"github.com/kubeawait/kubeawait/bench/waiters/child"
	"github.com/kubeawait/kubeawait/bench/waiters/internal/connect"
)

func main() { child.Main(wait) }

func wait(ctx context.Context, run *child.Run) error {
	config, err := connect.Config(run)
	if err != nil {
		return err
	}
	writer, err := dynamic.NewForConfig(config)
	if err != nil {
		return err
	}
	config.ContentType = runtime.ContentTypeProtobuf
	client, err := kubernetes.NewForConfig(config)
	if err != nil {
		return err
	}
	ready := map[string]bool{}
	judge := func(object metav1.Object) bool {
		if !ready[object.GetName()] && rolledOut(object.(*appsv1.Deployment)) {
			ready[object.GetName()] = true
			run.Ready(object)
		}
		return len(ready) == len(run.Deployments)
	}
	drop := func(metav1.Object) bool { return false }

	ended := make(chan error, 3)
	go func() { ended <- follow(ctx, client.AppsV1().Deployments(run.Namespace).Watch, judge) }()
	go func() { ended <- follow(ctx, client.AppsV1().ReplicaSets(run.Namespace).Watch, drop) }()
	go func() { ended <- follow(ctx, client.CoreV1().Pods(run.Namespace).Watch, drop) }()
	if err := connect.WriteAll(ctx, writer, run); err != nil {
		return err
	}
	return <-ended
}

// follow watches until isLast returns true. It resumes a watch that the server
// closes, as it does when a reader falls behind.
func follow(ctx context.Context, open func(context.Context, metav1.ListOptions) (watch.Interface, error), isLast func(metav1.Object) bool) error {
	for version := "0"; ; {
		stream, err := open(ctx, metav1.ListOptions{ResourceVersion: version})
		if err != nil {
			return err
		}
		for event := range stream.ResultChan() {
			object, ok := event.Object.(metav1.Object)
			if !ok {
				stream.Stop()
				return fmt.Errorf("watching: %w", apierrors.FromObject(event.Object))
			}
			if isLast(object) {
				stream.Stop()
				return nil
			}
			version = object.GetResourceVersion()
		}
	}
}

func rolledOut(deployment *appsv1.Deployment) bool {
	want, status := *deployment.Spec.Replicas, deployment.Status
	return status.ObservedGeneration >= deployment.Generation &&
		status.Replicas == want && status.UpdatedReplicas == want && status.AvailableReplicas == want
}
