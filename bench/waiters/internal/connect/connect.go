// Package connect connects a waiter to the cluster.
package connect

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kubeawait/kubeawait/bench/waiters/child"
)

// Deployments is the resource that the waiters write.
var Deployments = schema.GroupVersionResource{Group: "apps", Version: "v1", Resource: "deployments"}

// Config returns the job's connection, rate limited as it says, and metered.
func Config(run *child.Run) (*rest.Config, error) {
	config, err := clientcmd.BuildConfigFromFlags("", run.Kubeconfig)
	if err != nil {
		return nil, err
	}
	config.QPS, config.Burst = run.QPS, run.Burst
	config.Wrap(run.Meter)
	return config, nil
}

// writes bounds those in flight. A thousand at once would each need a connection, whose cost would hide the waiter's.
var writes = make(chan struct{}, 16)

// Write creates a Deployment by server-side apply, as pulumi-kubernetes does.
func Write(ctx context.Context, client dynamic.Interface, manifest []byte) (*unstructured.Unstructured, error) {
	writes <- struct{}{}
	defer func() { <-writes }()
	var object unstructured.Unstructured
	if err := object.UnmarshalJSON(manifest); err != nil {
		return nil, err
	}
	return client.Resource(Deployments).Namespace(object.GetNamespace()).
		Patch(ctx, object.GetName(), types.ApplyPatchType, manifest, metav1.PatchOptions{FieldManager: child.FieldManager})
}

// WriteAll writes each of the run's Deployments, for a waiter that needs no answer.
func WriteAll(ctx context.Context, client dynamic.Interface, run *child.Run) error {
	return run.Each(func(manifest []byte) error {
		_, err := Write(ctx, client, manifest)
		return err
	})
}
