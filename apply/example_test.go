package apply_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
)

// A deploy tool applies a release, waits until it is ready, and prunes what it no longer holds.
func ExampleClient_Apply() {
	config, err := clientcmd.BuildConfigFromFlags("", "/path/to/your/kubeconfig")
	if err != nil {
		log.Fatal(err)
	}
	client, err := apply.New(config)
	if err != nil {
		log.Fatal(err)
	}
	manifests := []*unstructured.Unstructured{{Object: map[string]any{
		"apiVersion": "v1", "kind": "ConfigMap",
		"metadata": map[string]any{"name": "settings"},
		"data":     map[string]any{"currency": "EUR"},
	}}}

	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	report, err := client.Apply(ctx, manifests, apply.Options{Namespace: "default", Release: "example", Prune: true})
	for _, item := range report.Items {
		fmt.Println(item.Ref, item.Action, item.Result.State) // ConfigMap default/settings created Ready
	}
	if err != nil {
		log.Print(err)
	}
}

// A provider's Create writes one object, stores its ID, and then awaits the response.
func ExampleClient_Write() {
	config, err := clientcmd.BuildConfigFromFlags("", "/path/to/your/kubeconfig")
	if err != nil {
		log.Fatal(err)
	}
	client, err := apply.New(config)
	if err != nil {
		log.Fatal(err)
	}
	manifest := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "v1", "kind": "ConfigMap",
		"metadata": map[string]any{"name": "settings"},
		"data":     map[string]any{"currency": "EUR"},
	}}

	ctx := context.Background()
	written, err := client.Write(ctx, manifest, apply.WriteOptions{Create: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(apply.ID(await.RefOf(written.Object))) // apiVersion=v1,kind=ConfigMap,namespace=default,name=settings

	result, err := client.Waiter().Creation(ctx, written.Object)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.State) // Ready
}
