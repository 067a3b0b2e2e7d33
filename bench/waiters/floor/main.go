// Command floor is the least that a waiter with client-go's dynamic client can do
// while it sees pods. It watches Deployments, ReplicaSets and pods, decodes every
// event, keeps none, and judges by the Deployment's own counts.
package main

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"

	"github.com/kubeawait/kubeawait/bench/waiters/child"
	"github.com/kubeawait/kubeawait/bench/waiters/internal/connect"
)

func main() { child.Main(wait) }

func wait(ctx context.Context, run *child.Run) error {
	config, err := connect.Config(run)
	if err != nil {
		return err
	}
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return err
	}
	ready := map[string]bool{}
	judge := func(deployment *unstructured.Unstructured) bool {
		if !ready[deployment.GetName()] && rolledOut(deployment) {
			ready[deployment.GetName()] = true
			run.Ready(deployment)
		}
		return len(ready) == len(run.Deployments)
	}
	drop := func(*unstructured.Unstructured) bool { return false }

	watches := map[schema.GroupVersionResource]func(*unstructured.Unstructured) bool{
		connect.Deployments: judge,
		{Group: "apps", Version: "v1", Resource: "replicasets"}: drop,
		{Version: "v1", Resource: "pods"}:                       drop,
	}
	ended := make(chan error, len(watches))
	for resource, isLast := range watches {
		go func() { ended <- follow(ctx, client.Resource(resource).Namespace(run.Namespace), isLast) }()
	}
	err = run.Each(func(manifest []byte) error {
		_, err := connect.Write(ctx, client, manifest)
		return err
	})
	if err != nil {
		return err
	}
	return <-ended
}

// follow watches until isLast returns true. It resumes a watch that the server
// closes, as it does when a reader falls behind.
func follow(ctx context.Context, resource dynamic.ResourceInterface, isLast func(*unstructured.Unstructured) bool) error {
	for version := "0"; ; {
		stream, err := resource.Watch(ctx, metav1.ListOptions{ResourceVersion: version})
		if err != nil {
			return err
		}
		for event := range stream.ResultChan() {
			object, ok := event.Object.(*unstructured.Unstructured)
			if !ok || event.Type == watch.Error {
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

func rolledOut(deployment *unstructured.Unstructured) bool {
	number := func(path ...string) int64 {
		n, _, _ := unstructured.NestedInt64(deployment.Object, path...)
		return n
	}
	want := number("spec", "replicas")
	return number("status", "observedGeneration") >= deployment.GetGeneration() &&
		number("status", "replicas") == want &&
		number("status", "updatedReplicas") == want &&
		number("status", "availableReplicas") == want
}
