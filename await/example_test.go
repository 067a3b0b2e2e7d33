package await_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
)

// exampleCluster serves a Deployment "web" with the given status, and nothing else.
func exampleCluster(status string) (*rest.Config, func()) {
	web := `{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"namespace":"shop","name":"web","uid":"1","resourceVersion":"9","generation":2},
		"spec":{"selector":{"matchLabels":{"app":"web"}},"replicas":3,"minReadySeconds":1,"progressDeadlineSeconds":2},"status":` + status + `}`
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		body := `{"apiVersion":"v1","kind":"List","metadata":{"resourceVersion":"9"},"items":[]}`
		switch {
		case r.URL.Query().Has("watch"):
			<-r.Context().Done()
		case r.URL.Path == "/apis/apps/v1":
			body = `{"kind":"APIResourceList","resources":[{"name":"deployments","kind":"Deployment","namespaced":true},{"name":"deployments/status"}]}`
		case r.URL.Path == "/apis/apps/v1/namespaces/shop/deployments":
			body = `{"apiVersion":"v1","kind":"List","metadata":{"resourceVersion":"9"},"items":[` + web + `]}`
		case r.URL.Path == "/apis/apps/v1/namespaces/shop/deployments/web":
			body = web
		}
		_, _ = fmt.Fprint(w, body)
	}))
	return &rest.Config{Host: server.URL}, server.Close
}

func parse(text string) *unstructured.Unstructured {
	u := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte(text), &u.Object); err != nil {
		panic(err)
	}
	return u
}

const rolledOut = `{"observedGeneration":2,"replicas":3,"updatedReplicas":3,"availableReplicas":3}`

// response is what the API server returned from the provider's write.
var response = parse(`{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: shop, name: web, uid: "1", resourceVersion: "7", generation: 2}}`)

func ExampleClient_Creation() {
	config, stop := exampleCluster(rolledOut)
	defer stop()

	client, err := await.New(config)
	if err != nil {
		panic(err)
	}
	result, err := client.Creation(context.Background(), response, await.Timeout(5*time.Minute))
	fmt.Println(result.State, "-", result.Message, err)
	// Output: Ready - 3 pods available <nil>
}

func ExampleClient_Update() {
	config, stop := exampleCluster(`{"observedGeneration":2,"conditions":[{"type":"Progressing","status":"False","reason":"ProgressDeadlineExceeded"}]}`)
	defer stop()

	client, _ := await.New(config)
	result, err := client.Update(context.Background(), response)
	var failure *await.Error
	if errors.As(err, &failure) {
		fmt.Println("store generation", result.Object.GetGeneration(), "as not ready:", failure.Message)
	}
	// Output: store generation 2 as not ready: no progress for 2s (ProgressDeadlineExceeded)
}

func ExampleClient_Read() {
	config, stop := exampleCluster(`{"observedGeneration":2,"replicas":3,"updatedReplicas":3,"availableReplicas":1}`)
	defer stop()

	client, _ := await.New(config)
	result, err := client.Read(context.Background(), response)
	fmt.Println(err, errors.Is(result.Err(), await.ErrNotReady), result.Message)
	// Output: <nil> true 1 of 3 pods updated and available
}

func ExampleClient_Delete() {
	config, stop := exampleCluster(rolledOut)
	defer stop()

	client, _ := await.New(config)
	deleted := response.DeepCopy()
	deleted.SetUID("0") // the name has since been taken by another object
	result, err := client.Delete(context.Background(), deleted)
	fmt.Println(result.State, err)
	// Output: Gone <nil>
}

func ExampleClient_For() {
	config, stop := exampleCluster(rolledOut)
	defer stop()

	client, _ := await.New(config)
	web := await.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "shop", Name: "web"}
	result, err := client.For(context.Background(), web, await.ReadyWhen("status.availableReplicas >= 2"))
	fmt.Println(result.State, "by", result.Rule, err)
	// Output: Ready by ready-when <nil>
}

// A host awaits all the objects of a chart together.
func ExampleGroup() {
	config, stop := exampleCluster(rolledOut)
	defer stop()
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()

	client, _ := await.New(config)
	group := client.Group(ctx, await.GroupOptions{KeepGoing: true})
	group.Creation(parse(`{apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: settings, uid: "2", resourceVersion: "6"}}`))
	group.Update(response)
	results, err := group.Wait()
	for _, result := range results {
		fmt.Println(result.Ref, "-", result.Message)
	}
	fmt.Println(err)
	// Output:
	// ConfigMap shop/settings - stored
	// Deployment shop/web - 3 pods available
	// <nil>
}

func ExampleValidate() {
	config := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "settings", Annotations: map[string]string{"kubeawait.io/timeout": "5 minuets"}}}
	fmt.Println(errors.Is(await.Validate(config), await.ErrInvalid))
	// Output: true
}

func ExampleJudge() {
	result, _ := await.Judge(parse(`{apiVersion: example.com/v1, kind: Widget, status: {conditions: [{type: Ready, status: "True"}]}}`))
	fmt.Println(result.State, result.Confirmed, result.Rule)
	// Output: Ready true ready
}

// A provider adds a rule for a kind of its own. Judge tries it with no cluster.
func ExampleUseRegistry() {
	registry := awaiters.Default()
	registry.Register(schema.GroupVersionKind{Group: "example.com", Kind: "Database"}, awaiters.Awaiter{
		Creation: func(s awaiters.Snapshot) awaiters.Verdict {
			url, _, _ := unstructured.NestedString(s.Live.Object, "status", "endpoint")
			if url == "" {
				return awaiters.Progressing.Because("no endpoint yet").Wanting("status.endpoint")
			}
			return awaiters.Ready.Because("serving at %s", url)
		},
	})

	database := parse(`{apiVersion: example.com/v1, kind: Database, status: {endpoint: "db:5432"}}`)
	result, _ := await.Judge(database, await.UseRegistry(registry))
	fmt.Println(result.State, "-", result.Message)
	// Output: Ready - serving at db:5432
}

// A provider relaxes a built-in rule.
func ExampleWithRegistry() {
	registry := awaiters.Default()
	registry.Wrap(schema.GroupVersionKind{Group: "apps", Kind: "Deployment"}, func(s awaiters.Snapshot, v awaiters.Verdict) awaiters.Verdict {
		if v.State == awaiters.Progressing && v.Done > 0 {
			return awaiters.Ready.Because("one updated pod is enough for us")
		}
		return v
	})
	config, stop := exampleCluster(`{"observedGeneration":2,"replicas":3,"updatedReplicas":3,"availableReplicas":1}`)
	defer stop()

	client, _ := await.New(config, await.WithRegistry(registry))
	result, _ := client.Creation(context.Background(), response)
	fmt.Println(result.Message)
	// Output: one updated pod is enough for us
}
