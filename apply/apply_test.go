package apply

import (
	"context"
	"fmt"
	"net/http"
	"path"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
)

func several(kind string, n int) (objects []*unstructured.Unstructured) {
	for i := range n {
		objects = append(objects, await.Ref{APIVersion: "v1", Kind: kind, Name: fmt.Sprint(kind, i)}.Object())
	}
	return objects
}

func TestReads(t *testing.T) {
	noList := func(r *http.Request) error {
		if path.Base(r.URL.Path) == "configmaps" {
			return answerOf(403, metav1.StatusReasonForbidden, `cannot list resource "configmaps"`)
		}
		return nil
	}
	for name, c := range map[string]struct {
		objects     []*unstructured.Unstructured
		intercept   func(*http.Request) error
		lists, gets int
	}{
		"one object by name":  {several("ConfigMap", 1), nil, 0, 1},
		"many in one list":    {several("ConfigMap", 100), nil, 1, 0},
		"Secrets by name":     {several("Secret", 20), nil, 0, 20},
		"with no right, each": {several("ConfigMap", 20), noList, 1, 20},
	} {
		bubble(t, name, func(t *testing.T) {
			s := &server{intercept: c.intercept}
			_, err := s.client(t).Apply(t.Context(), c.objects, Options{})
			require.NoError(t, err)
			reads := slices.DeleteFunc(s.seen("GET"), func(last string) bool { return last == "v1" })
			gets := slices.DeleteFunc(slices.Clone(reads), func(last string) bool { return last == "configmaps" || last == "secrets" })
			assert.Len(t, gets, c.gets)
			assert.Len(t, reads, c.gets+c.lists)
		})
	}
}

func TestWritesAreOrderedAndBoundedAndReportedInInputOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := onPatch(func(string) error { time.Sleep(time.Second); return nil })
		objects := append(several("ConfigMap", 2*core.Concurrency), several("ServiceAccount", 1)...)
		last := map[int]Item{} // not locked: the race detector checks that calls do not overlap
		began := time.Now()
		report, err := s.client(t).Apply(t.Context(), objects, Options{Namespace: "shop", OnProgress: func(item Item) {
			previous, told := last[item.Index]
			assert.False(t, previous.Done)
			assert.True(t, told || item.Result.State == "")
			last[item.Index] = item
		}})
		require.NoError(t, err)
		assert.Equal(t, 3*time.Second, time.Since(began))
		assert.Equal(t, "ServiceAccount0", s.seen("PATCH")[0])
		require.Len(t, report.Items, len(objects))
		for i, item := range report.Items {
			assert.Equal(t, await.Ref{APIVersion: "v1", Kind: objects[i].GetKind(), Namespace: "shop", Name: objects[i].GetName()}, item.Ref)
			assert.Equal(t, Created, item.Action)
			assert.Equal(t, awaiters.Ready, item.Result.State)
			assert.Equal(t, last[i], item)
			assert.Empty(t, objects[i].GetNamespace())
		}
	})
}

func TestWritesThatAwaitAWebhookDoNotBarItsServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		objects := several("ConfigMap", 2*core.Concurrency)
		var serving atomic.Bool
		s := onPatch(func(name string) error {
			if name == objects[len(objects)-1].GetName() {
				serving.Store(true)
			}
			if serving.Load() {
				return nil
			}
			return webhookDown
		})
		_, err := s.client(t).Apply(t.Context(), objects, Options{})
		require.NoError(t, err)
	})
}

func TestARefusalStopsRetriesAndLaterStages(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := onPatch(func(name string) error {
			if name == "ServiceAccount0" {
				return webhookDown
			}
			time.Sleep(10 * time.Second)
			return answerOf(422, metav1.StatusReasonInvalid, "no")
		})
		began := time.Now()
		report, err := s.client(t).Apply(t.Context(), append(several("ConfigMap", 1), several("ServiceAccount", 2)...), Options{})
		require.ErrorIs(t, err, ErrRefused)
		assert.Less(t, time.Since(began), 13*time.Second)
		assert.Same(t, err, report.Items[2].Err)
		for _, item := range report.Items[:2] {
			assert.True(t, item.Unfinished && item.Done)
			assert.NoError(t, item.Err)
		}
		assert.NotContains(t, s.seen("PATCH"), "ConfigMap0")
	})
}

func TestCancellationIsNoSuccess(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		s := onPatch(func(string) error { cancel(); return nil })
		report, err := s.client(t).Apply(ctx, append(several("ConfigMap", 1), several("ServiceAccount", 1)...), Options{})
		require.ErrorIs(t, err, context.Canceled)
		assert.True(t, report.Items[0].Unfinished)
	})
}

func TestEverythingIsCheckedBeforeTheFirstWrite(t *testing.T) {
	good := several("ConfigMap", 1)
	after := func(text string) []*unstructured.Unstructured {
		return append(several("ServiceAccount", 1), object(t, text))
	}
	for message, c := range map[string]struct {
		objects []*unstructured.Unstructured
		options Options
	}{
		"no objects":           {nil, Options{Release: "r", Prune: true}},
		"pruning needs":        {good, Options{Prune: true}},
		"version needs":        {good, Options{ReleaseVersion: "1"}},
		"release name":         {good, Options{Release: "My Shop"}},
		"at most 10000":        {several("ConfigMap", 10_001), Options{Release: "r"}},
		"rollout":              {good, Options{Await: []await.Option{await.Set("rollout", "most")}}},
		"own inventory":        {after(`apiVersion: v1, kind: ConfigMap, metadata: {name: kubeawait-release-r}`), Options{Release: "r"}},
		"serves no Widget":     {after(`apiVersion: example.com/v1, kind: Widget, metadata: {name: w}`), Options{}},
		"kubeawait.io/timeuot": {after(`apiVersion: v1, kind: ConfigMap, metadata: {name: a, annotations: {kubeawait.io/timeuot: 1s}}`), Options{}},
		"given twice":          {after(`apiVersion: v1, kind: ServiceAccount, metadata: {name: ServiceAccount0, namespace: default}, secrets: []`), Options{}},
	} {
		bubble(t, message, func(t *testing.T) {
			s := &server{}
			_, err := s.client(t).Apply(t.Context(), c.objects, c.options)
			require.ErrorIs(t, err, await.ErrInvalid)
			assert.ErrorContains(t, err, message)
			assert.Len(t, s.seen("GET"), len(s.requests))
		})
	}
}

func TestApplyReportsAReadyObject(t *testing.T) {
	report, err := (&server{}).client(t).Apply(t.Context(), several("ConfigMap", 1), Options{Namespace: "shop"})
	require.NoError(t, err)
	require.Len(t, report.Items, 1)
	item := report.Items[0]
	assert.Equal(t, "ConfigMap shop/ConfigMap0 created Ready\n", fmt.Sprintln(item.Ref, item.Action, item.Result.State))
}
