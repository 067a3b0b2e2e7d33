package await_test

import (
	"context"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/await/awaittest"
	"github.com/kubeawait/kubeawait/await/internal/play"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	s       = time.Second
	timeout = 10 * time.Minute // the default
)

type (
	object = *unstructured.Unstructured
	fields = map[string]any
	counts = play.Counts
)

var rollingKinds = []string{"Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController"}

// scene is a fake cluster with one Client.
type scene struct {
	*awaittest.Cluster
	t      *testing.T
	client *await.Client
	// origin is when the test proper began, after what it had to prepare.
	origin time.Duration
}

// Elapsed returns the time since the test's start.
func (sc scene) Elapsed() time.Duration { return sc.Cluster.Elapsed() - sc.origin }

func stage(t *testing.T, test func(scene)) {
	t.Helper()
	awaittest.Run(t, func(t *testing.T, c *awaittest.Cluster) { test(scene{Cluster: c, t: t, client: c.Client()}) })
}

func each(t *testing.T, kinds []string, test func(scene, string)) {
	t.Helper()
	for _, kind := range kinds {
		t.Run(kind, func(t *testing.T) { stage(t, func(sc scene) { test(sc, kind) }) })
	}
}

func (sc scene) now() time.Time { return sc.Clock().Now() }

// until lets time pass until that long after the test's start, and the engine become idle.
func (sc scene) until(at time.Duration) {
	sc.Clock().Sleep(at - sc.Elapsed())
	sc.Idle()
}

// manifest returns a workload of one probed container in the namespace "shop".
func manifest(kind, name, image string, edits ...func(object)) object {
	container := fields{"name": "app", "image": image, "readinessProbe": fields{"exec": fields{"command": []any{"true"}}}}
	template := fields{"metadata": fields{"labels": fields{"app": name}}, "spec": fields{"containers": []any{container}, "restartPolicy": "Always"}}
	u := &unstructured.Unstructured{Object: fields{
		"apiVersion": "apps/v1", "kind": kind, "metadata": fields{"namespace": "shop", "name": name},
		"spec": fields{"selector": fields{"matchLabels": fields{"app": name}}, "template": template},
	}}
	switch kind {
	case "Job":
		u.SetAPIVersion("batch/v1")
		withoutProbe(u)
		set("Never", "spec", "template", "spec", "restartPolicy")(u)
	case "ReplicationController":
		u.SetAPIVersion("v1")
		set(fields{"app": name}, "spec", "selector")(u)
	}
	for _, edit := range edits {
		edit(u)
	}
	if kind == "Pod" {
		u.SetAPIVersion("v1")
		u.Object["spec"] = template["spec"]
	}
	return u
}

func plain(apiVersion, kind, name string, edits ...func(object)) object {
	u := await.Ref{APIVersion: apiVersion, Kind: kind, Namespace: "shop", Name: name}.Object()
	for _, edit := range edits {
		edit(u)
	}
	return u
}

func set(value any, path ...string) func(object) {
	return func(u object) {
		parent := u.Object
		for _, key := range path[:len(path)-1] {
			if _, ok := parent[key].(fields); !ok {
				parent[key] = fields{}
			}
			parent = parent[key].(fields)
		}
		parent[path[len(path)-1]] = value
	}
}

func replicas(n int) func(object)             { return set(int64(n), "spec", "replicas") }
func annotate(key, value string) func(object) { return set(value, "metadata", "annotations", key) }

func withoutProbe(u object) {
	containers, _, _ := unstructured.NestedFieldNoCopy(u.Object, "spec", "template", "spec", "containers")
	delete(containers.([]any)[0].(fields), "readinessProbe")
}

func podSpec(spec corev1.PodSpec) func(object) {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&spec)
	if err != nil {
		panic(err)
	}
	return set(content, "spec", "template", "spec")
}

func condition(kind, status, reason, message string, at time.Time) func(fields) {
	return func(into fields) {
		into["conditions"] = []any{fields{"type": kind, "status": status, "reason": reason, "message": message, "lastUpdateTime": at.Format(time.RFC3339)}}
	}
}

func markDeleted(at time.Time, finalizers ...string) func(object) {
	return func(u object) {
		u.SetDeletionTimestamp(&metav1.Time{Time: at})
		u.SetFinalizers(finalizers)
	}
}

// rollOut writes a workload, and plays its controller up to pods that are starting.
func (sc scene) rollOut(m object) (object, *play.Rollout) {
	written := sc.Write(m)
	r := play.New(sc, written)
	r.All(r.Starting())
	r.Report(counts{Total: r.Want, Updated: r.Want})
	return written, r
}

func (sc scene) complete(r *play.Rollout) {
	r.All(r.Done(sc.now()))
	r.Finish()
}

// healthy puts a workload into the cluster that has been ready for an hour.
func (sc scene) healthy(m object) (object, *play.Rollout) {
	written, r := sc.rollOut(m)
	r.All(r.Done(sc.now().Add(-time.Hour)))
	r.Finish()
	return sc.Get(written), r
}

func (sc scene) forbid(test func(awaittest.Request) bool) {
	sc.Intercept(func(r awaittest.Request) error {
		if test(r) {
			return apierrors.NewForbidden(schema.GroupResource{Resource: r.Resource}, r.Name, errNoRight)
		}
		return nil
	})
}

type constError string

func (e constError) Error() string { return string(e) }

const errNoRight = constError("the role does not allow it")

func (sc scene) count(verbs ...string) (n int) {
	for _, r := range sc.Requests() {
		if slices.Contains(verbs, r.Verb) {
			n++
		}
	}
	return n
}

// pending is a hook that runs beside the test.
type pending struct {
	sc     scene
	done   chan struct{}
	cancel context.CancelFunc
	result await.Result
	err    error
	at     time.Duration

	mu       sync.Mutex // guards progress until done
	progress []await.Progress
}

type hook func(context.Context, runtime.Object, ...await.Option) (await.Result, error)

func (sc scene) start(call hook, u runtime.Object, options ...await.Option) *pending {
	p := sc.launch(call, u, options...)
	sc.Idle()
	return p
}

func (sc scene) launch(call hook, u runtime.Object, options ...await.Option) *pending {
	ctx, cancel := context.WithCancel(sc.t.Context())
	p := &pending{sc: sc, done: make(chan struct{}), cancel: cancel}
	options = append(options, await.OnProgress(func(progress await.Progress) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.progress = append(p.progress, progress)
	}))
	go func() {
		defer close(p.done)
		p.result, p.err = call(ctx, u, options...)
		p.at = sc.Elapsed()
	}()
	return p
}

// waiting requires that there is no verdict yet, and returns the last progress.
func (p *pending) waiting() await.Progress {
	p.sc.t.Helper()
	p.sc.Idle()
	select {
	case <-p.done:
		require.Failf(p.sc.t, "a verdict came too early", "at %s: %s, %v", p.at, p.result.State, p.err)
	default:
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	require.NotEmpty(p.sc.t, p.progress)
	return p.progress[len(p.progress)-1]
}

// succeeds requires a success at exactly that time since the test's start.
func (p *pending) succeeds(at time.Duration) await.Result {
	p.sc.t.Helper()
	<-p.done
	require.NoError(p.sc.t, p.err)
	require.NoError(p.sc.t, p.result.Err())
	require.Equal(p.sc.t, at, p.at)
	return p.result
}

// ends requires that reason at exactly that time since the test's start.
func (p *pending) ends(reason error, at time.Duration) {
	p.sc.t.Helper()
	<-p.done
	require.ErrorIs(p.sc.t, p.err, reason)
	require.Equal(p.sc.t, at, p.at, "%v", p.err)
}

// endsWith is ends, and returns the error.
func (p *pending) endsWith(reason error, at time.Duration) *await.Error {
	p.sc.t.Helper()
	p.ends(reason, at)
	return p.failure()
}

// startFor awaits an object by its name alone.
func (sc scene) startFor(u object, options ...await.Option) *pending {
	return sc.start(func(ctx context.Context, _ runtime.Object, options ...await.Option) (await.Result, error) {
		return sc.client.For(ctx, await.RefOf(u), options...)
	}, u, options...)
}
