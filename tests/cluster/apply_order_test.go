package cluster

import (
	"fmt"
	"net/http"
	"path"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/tests/sandbox"
)

const (
	waveKey      = "kubeawait.io/wave"
	dependsOnKey = "config.kubernetes.io/depends-on"
)

// journalled returns a deployer, and a function that takes its writes so far, as "+name" or "-name". Those of the inventory are left out.
func (d deployer) journalled() (deployer, func() string) {
	var mu sync.Mutex
	var writes []string
	tapped := d.tapped(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		response, err := next.RoundTrip(r)
		sign := map[string]string{http.MethodPatch: "+", http.MethodDelete: "-"}[r.Method]
		if err == nil && sign != "" && response.StatusCode < http.StatusMultipleChoices && !isDryRun(r) && !strings.Contains(r.URL.Path, "kubeawait-release") {
			mu.Lock()
			defer mu.Unlock()
			writes = append(writes, sign+path.Base(r.URL.Path))
		}
		return response, err
	})
	return tapped, func() string {
		mu.Lock()
		defer mu.Unlock()
		defer func() { writes = nil }()
		return strings.Join(writes, " ")
	}
}

// number returns a field of the live object's status, or 0. It may be called from any goroutine.
func (d deployer) number(object *unstructured.Unstructured, field string) (n int64) {
	ref := await.RefOf(object)
	ref.Namespace = d.namespace
	if live, err := d.Get(d.ctx(), ref); assert.NoError(d, err) && live != nil {
		n, _, _ = unstructured.NestedInt64(live.Object, "status", field)
	}
	return n
}

func TestAnObjectIsWrittenOnceWhatItDependsOnIsReady(t *testing.T) {
	for name, declare := range map[string][2]string{
		"a wave": {waveKey, "1"}, "Argo CD's": {"argocd.argoproj.io/sync-wave", "1"}, "by name": {dependsOnKey, "apps/namespaces/NS/Deployment/db"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDeployer(t)
			db, config := deployment("db", sandbox.ImageSlow), annotated(configMap("config", ""), declare[0], strings.ReplaceAll(declare[1], "NS", d.namespace))
			options := d.options("r")
			options.Await = []await.Option{await.Skip()} // it must not undo the order
			interruptedBefore(d, http.MethodPatch, "/config", func() { assert.EqualValues(t, 1, d.number(db, "availableReplicas")) }).applies(options, config, db)
			assert.NotNil(t, d.live(config))
		})
	}
}

func TestAFailureStopsWhatDependsOnIt(t *testing.T) {
	d := newDeployer(t)
	later := annotated(configMap("later", ""), waveKey, "1")
	report, err := d.Apply(d.ctx(), manifestList{later, job(sandbox.ImageJobFails)}, d.options("r"))
	require.ErrorIs(t, err, await.ErrFailed)
	assert.True(t, report.Items[0].Unfinished)
	assert.Nil(t, d.live(later))
}

func TestADependencyOutsideTheInputIsAwaited(t *testing.T) {
	d := newDeployer(t)
	web, key := annotated(configMap("web", ""), dependsOnKey, "/namespaces/"+d.namespace+"/Secret/key"), secret("key", "horse")
	options, made := d.pruning(), make(chan struct{})
	once := sync.OnceFunc(func() {
		go func() {
			defer close(made)
			applyMeanwhile(d, "", key)
		}()
	})
	options.OnProgress = func(item apply.Item) {
		if item.Ref.Name == "key" && item.Result.State != "" {
			once()
		}
	}
	tapped := interruptedBefore(d, http.MethodPatch, "/web", func() { assert.NotNil(t, d.live(key)) })
	assert.Equal(t, []string{"web created", "key"}, tapped.applies(options, web))
	<-made
	assert.Equal(t, []string{"web deleted"}, d.actions(d.Delete(d.ctx(), nil, d.options("r"))), "it is no part of the release")
}

func TestABadOrderWritesNothing(t *testing.T) {
	d := newDeployer(t)
	for reference, message := range map[string]string{
		"/namespaces/NS/ConfigMap/b":       "cycle",
		"ConfigMap/b":                      "a reference is like",
		"/ConfigMap/c":                     "that kind has namespaces",
		"/namespaces/NS/Namespace/default": "cluster-wide",
		"v1/namespaces/NS/ConfigMap/c":     "no such kind",
	} {
		a := annotated(configMap("a", ""), dependsOnKey, strings.ReplaceAll(reference, "NS", d.namespace))
		b := annotated(configMap("b", ""), dependsOnKey, fmt.Sprintf("/namespaces/%s/ConfigMap/a", d.namespace))
		_, err := d.Apply(d.ctx(), manifestList{configMap("free", ""), a, b}, d.options("r"))
		require.ErrorIs(t, err, await.ErrInvalid)
		require.ErrorContains(t, err, message)
		assert.Empty(t, d.leftovers())
	}
}

func TestAKindThatAnEarlierWaveDefinesIsAwaited(t *testing.T) {
	d := newDeployer(t)
	crd := gadgetCRD(d, "size")
	require.NoError(t, unstructured.SetNestedField(crd.Object, "Cluster", "spec", "scope"))
	all := manifestList{configMap("template", ""), annotated(gadget(d, "size"), waveKey, "1")}
	options, made := d.pruning(), make(chan struct{})
	once := sync.OnceFunc(func() {
		go func() {
			defer close(made)
			applyMeanwhile(d, "", crd)
		}()
	})
	options.OnProgress = func(item apply.Item) {
		if strings.Contains(item.Result.Message, "to serve its kind") {
			once()
		}
	}
	assert.Equal(t, []string{"template created", "gadget created"}, d.applies(options, all...))
	<-made
	assert.Empty(t, d.outdated(d.options("r"), all...), "it was listed with a namespace, before its kind proved to have none")
	assert.Equal(t, []string{"template unchanged", "gadget unchanged"}, d.applies(d.pruning(), all...))
}

func TestAnApplyThatHasWaitedDoesNotUndoALaterOne(t *testing.T) {
	d := newDeployer(t)
	version := func(value string) manifestList {
		return manifestList{configMap("first", ""), annotated(configMap("second", value), waveKey, "1")}
	}
	earlier := interruptedBefore(d, http.MethodPatch, "/first", func() { applyMeanwhile(d, "r", version("new")...) })
	_, err := earlier.Apply(d.ctx(), version("old"), d.options("r"))
	require.ErrorIs(t, err, await.ErrSuperseded)
	assert.Empty(t, d.outdated(d.options("r"), version("new")...))
}
