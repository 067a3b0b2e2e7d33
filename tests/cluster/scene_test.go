package cluster

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/jsonpath"

	"github.com/kubeawait/kubeawait/await"
)

const (
	sceneHangGuard = 3 * time.Minute
	scenesAtOnce   = 8
)

// A scene is one test of the await hooks: a namespace, a Client, and a host that writes with
// clients of its own. Its checks read the cluster directly, never through the library.
type scene struct {
	*testing.T
	ctx       context.Context
	namespace string
	client    *await.Client
}

func newScene(t *testing.T) scene {
	ctx, cancel := context.WithTimeout(t.Context(), sceneHangGuard)
	t.Cleanup(cancel)
	return scene{T: t, ctx: ctx, namespace: cluster.Namespace(t)}.as(cluster.Config)
}

// runScenes runs subtests side by side. They mostly wait, so t.Parallel, which runs one for each
// core, would leave a small machine idle.
func runScenes(t *testing.T, scenes map[string]func(scene)) {
	t.Parallel()
	var all sync.WaitGroup
	slots := make(chan struct{}, scenesAtOnce)
	for _, name := range slices.Sorted(maps.Keys(scenes)) {
		slots <- struct{}{}
		all.Go(func() {
			defer func() { <-slots }()
			t.Run(name, func(t *testing.T) { scenes[name](newScene(t)) })
		})
	}
	all.Wait()
}

// as returns the scene with a new Client. Writes and checks keep every right.
func (s scene) as(config *rest.Config) scene {
	var err error
	s.client, err = await.New(config)
	require.NoError(s, err)
	return s
}

func resourceClient(object *unstructured.Unstructured) dynamic.ResourceInterface {
	resource, _ := meta.UnsafeGuessKindToResource(object.GroupVersionKind())
	return cluster.Dynamic.Resource(resource).Namespace(object.GetNamespace())
}

// parseManifest reads the inside of a YAML flow mapping, in which NS stands for the scene's namespace.
func parseManifest(s scene, format string, args ...any) *unstructured.Unstructured {
	s.Helper()
	text := "---\n{" + strings.NewReplacer("NS", s.namespace, "\t", " ").Replace(fmt.Sprintf(format, args...)) + "}"
	object := &unstructured.Unstructured{}
	require.NoError(s, yaml.Unmarshal([]byte(text), &object.Object), text)
	return object
}

// apply writes an object as a host would, and returns the API server's response.
func (s scene) apply(format string, args ...any) *unstructured.Unstructured {
	s.Helper()
	object := parseManifest(s, format, args...)
	written, err := resourceClient(object).Apply(s.ctx, object.GetName(), object, metav1.ApplyOptions{FieldManager: "host", Force: true})
	require.NoError(s, err)
	if written.GetNamespace() == "" {
		s.Cleanup(func() {
			if err := resourceClient(object).Delete(context.Background(), object.GetName(), metav1.DeleteOptions{}); !apierrors.IsNotFound(err) {
				require.NoError(s, err)
			}
		})
	}
	return written
}

// edit is someone else's write: a merge patch, in the form that parseManifest takes.
func (s scene) edit(object *unstructured.Unstructured, patch string, subresource ...string) *unstructured.Unstructured {
	s.Helper()
	body, err := parseManifest(s, "%s", patch).MarshalJSON()
	require.NoError(s, err)
	edited, err := resourceClient(object).Patch(s.ctx, object.GetName(), types.MergePatchType, body, metav1.PatchOptions{FieldManager: "colleague"}, subresource...)
	require.NoError(s, err)
	return edited
}

func (s scene) remove(object *unstructured.Unstructured, policy metav1.DeletionPropagation) {
	s.Helper()
	require.NoError(s, resourceClient(object).Delete(s.ctx, object.GetName(), metav1.DeleteOptions{PropagationPolicy: &policy}))
}

func (s scene) exists(object *unstructured.Unstructured) bool {
	s.Helper()
	_, err := resourceClient(object).Get(s.ctx, object.GetName(), metav1.GetOptions{})
	if !apierrors.IsNotFound(err) {
		require.NoError(s, err)
	}
	return err == nil
}

// live fills a JSONPath template from the object as the cluster has it now.
func (s scene) live(object *unstructured.Unstructured, template string) string {
	s.Helper()
	live, err := resourceClient(object).Get(s.ctx, object.GetName(), metav1.GetOptions{})
	require.NoError(s, err)
	return s.show(live, template)
}

func (s scene) show(object *unstructured.Unstructured, template string) string {
	s.Helper()
	path, out := jsonpath.New("").AllowMissingKeys(true), &strings.Builder{}
	require.NoError(s, path.Parse(template))
	require.NoError(s, path.Execute(out, object.Object))
	return out.String()
}

// has requires what the cluster holds at this moment. It does not retry: after a verdict, that
// would hide a verdict that came too soon.
func (s scene) has(object *unstructured.Unstructured, template, want string) {
	s.Helper()
	require.Equal(s, want, s.live(object, template), "%s of %s", template, await.RefOf(object))
}

func (s scene) hasCondition(object *unstructured.Unstructured, kind, want string) {
	s.Helper()
	s.has(object, fmt.Sprintf(`{.status.conditions[?(@.type==%q)].status}`, kind), want)
}

// until polls until the cluster is in the state that a test starts from.
func (s scene) until(what string, reached func() bool) {
	s.Helper()
	for !reached() {
		select {
		case <-s.ctx.Done():
			s.Fatalf("never saw %s", what)
		case <-time.After(50 * time.Millisecond):
		}
	}
}

func (s scene) untilItHas(object *unstructured.Unstructured, template, want string) {
	s.Helper()
	s.until(template+" = "+want, func() bool { return s.live(object, template) == want })
}
