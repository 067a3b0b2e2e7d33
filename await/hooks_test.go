package await_test

import (
	"context"
	"encoding/json"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/await/awaittest"
	"github.com/kubeawait/kubeawait/awaiters"
)

// blocking runs a test for each blocking hook, on an object that finish brings to success.
func blocking(t *testing.T, test func(sc scene, call hook, u object, finish func())) {
	each(t, []string{"Creation", "Update", "Delete"}, func(sc scene, name string) {
		written, r := sc.rollOut(manifest("Deployment", "web", "app:1"))
		switch name {
		case "Creation":
			test(sc, sc.client.Creation, written, func() { sc.complete(r) })
		case "Update":
			test(sc, sc.client.Update, written, func() { sc.complete(r) })
		default:
			test(sc, sc.client.Delete, sc.Edit(written, markDeleted(sc.now(), "example.com/hold")), func() { sc.Remove(written) })
		}
	})
}

func TestHooksTimeOutAtTheDeadlineAndNotBefore(t *testing.T) {
	blocking(t, func(sc scene, call hook, u object, _ func()) {
		wait := sc.start(call, u, await.Timeout(47*s))
		sc.until(47*s - time.Nanosecond)
		wait.waiting()
		require.ErrorIs(sc.t, wait.endsWith(await.ErrTimeout, 47*s), context.DeadlineExceeded)
		require.Equal(sc.t, u.GetUID(), wait.result.Object.GetUID())
	})
}

func TestHooksTimeOutWithTheirContext(t *testing.T) {
	blocking(t, func(sc scene, call hook, u object, _ func()) {
		ctx, cancel := context.WithTimeout(sc.t.Context(), 13*s)
		defer cancel()
		_, err := call(ctx, u)
		require.ErrorIs(sc.t, err, await.ErrTimeout)
		require.Equal(sc.t, 13*s, sc.Elapsed())
	})
}

func TestHooksRetryAPassingError(t *testing.T) {
	blocking(t, func(sc scene, call hook, u object, finish func()) {
		var calls atomic.Int32
		sc.Intercept(func(awaittest.Request) error {
			if sc.Elapsed() >= 30*s {
				return nil
			}
			if calls.Add(1)%2 == 0 {
				return apierrors.NewTooManyRequests("busy", 1)
			}
			return apierrors.NewInternalError(constError("etcd has no leader"))
		})
		wait := sc.start(call, u)
		sc.until(40 * s)
		finish()
		wait.succeeds(40 * s)
		require.Less(sc.t, calls.Load(), int32(100), "it must back off")
	})
}

func TestHooksStopOnCancellation(t *testing.T) {
	blocking(t, func(sc scene, call hook, u object, _ func()) {
		wait := sc.start(call, u)
		sc.until(7 * s)
		wait.cancel()
		require.NotErrorIs(sc.t, wait.endsWith(context.Canceled, 7*s), await.ErrTimeout)
		require.NotNil(sc.t, wait.result.Object)
	})
}

func TestOnlyTheInjectedClockTimesAWait(t *testing.T) {
	stage(t, func(sc scene) {
		fake := clockwork.NewFakeClockAt(sc.now())
		written, _ := sc.rollOut(manifest("Deployment", "web", "app:1"))
		wait := sc.start(sc.Client(await.WithClock(fake)).Creation, written)
		sc.until(time.Hour)
		wait.waiting()
		fake.Advance(timeout)
		require.Equal(sc.t, timeout, wait.endsWith(await.ErrTimeout, time.Hour).Elapsed)
	})
}

func TestReadNeverBlocks(t *testing.T) {
	stage(t, func(sc scene) {
		read := func(u object) await.Result {
			sc.t.Helper()
			before := sc.Elapsed()
			result, err := sc.client.Read(sc.t.Context(), u)
			require.NoError(sc.t, err)
			require.Equal(sc.t, before, sc.Elapsed())
			return result
		}
		m := manifest("Deployment", "web", "app:1", withoutProbe)
		require.Equal(sc.t, awaiters.Missing, read(m).State)
		require.EqualError(sc.t, read(m).Err(), "Deployment shop/web is missing: it does not exist")
		require.ErrorIs(sc.t, read(plain("example.com/v1", "Unknown", "x")).Err(), await.ErrGone)

		written, r := sc.rollOut(m)
		require.ErrorIs(sc.t, read(written).Err(), await.ErrNotReady)
		r.All(r.Waiting("InvalidImageName", "malformed"))
		require.ErrorIs(sc.t, read(written).Err(), await.ErrFailed)

		r.All(r.Running(sc.now(), 1, true))
		r.Finish()
		sc.until(9 * s)
		require.ErrorIs(sc.t, read(written).Err(), await.ErrNotReady, "it restarted in the last 10 s")
		sc.until(10 * s)
		require.NoError(sc.t, read(written).Err())

		sc.Remove(written)
		sc.healthy(m)
		require.Equal(sc.t, awaiters.Gone, read(written).State)
		require.Zero(sc.t, sc.count("watch"))

		sc.Intercept(func(awaittest.Request) error { return apierrors.NewServiceUnavailable("restarting") })
		_, err := sc.client.Read(sc.t.Context(), m)
		require.ErrorIs(sc.t, err, await.ErrUnobservable)
		require.Equal(sc.t, 10*s, sc.Elapsed())
	})
}

func TestAWaitThatIsOverMakesNoRequest(t *testing.T) {
	stage(t, func(sc scene) {
		require.True(sc.t, sc.start(sc.client.Creation, sc.Write(plain("v1", "ConfigMap", "c"))).succeeds(0).Confirmed)
		skipped := sc.Write(manifest("Deployment", "web", "app:1", annotate("kubeawait.io/skip", "create,delete")))
		require.False(sc.t, sc.start(sc.client.Creation, skipped).succeeds(0).Confirmed)
		sc.start(sc.client.Delete, skipped).succeeds(0)
		require.Empty(sc.t, sc.Requests())
		sc.start(sc.client.Update, skipped).ends(await.ErrTimeout, timeout)
	})
}

func TestObjectsAsHostsHaveThem(t *testing.T) {
	for name, convert := range map[string]func(*testing.T, object) runtime.Object{
		"typed, without a kind": func(t *testing.T, u object) runtime.Object {
			var d appsv1.Deployment
			require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructured(u.Object, &d))
			d.APIVersion, d.Kind = "", ""
			return &d
		},
		"with float numbers": func(t *testing.T, u object) runtime.Object {
			data, err := json.Marshal(u.Object)
			require.NoError(t, err)
			stored := &unstructured.Unstructured{}
			require.NoError(t, json.Unmarshal(data, &stored.Object))
			return stored
		},
		"without a UID": func(*testing.T, object) runtime.Object { return manifest("Deployment", "web", "app:2") },
	} {
		t.Run(name, func(t *testing.T) {
			stage(t, func(sc scene) {
				sc.healthy(manifest("Deployment", "web", "app:1"))
				written := sc.Write(manifest("Deployment", "web", "app:2"))
				wait := sc.start(sc.client.Update, convert(sc.t, written))
				sc.until(4 * s)
				_, r := sc.rollOut(manifest("Deployment", "web", "app:2", replicas(2))) // scaled, not superseded
				sc.complete(r)
				wait.succeeds(4 * s)
			})
		})
	}
}

func TestBadInputIsRefusedWithoutARequest(t *testing.T) {
	stage(t, func(sc scene) {
		for message, u := range map[string]runtime.Object{
			"the input is invalid: the object is nil": (*appsv1.Deployment)(nil),
			"apiVersion and a kind":                   &unstructured.Unstructured{},
		} {
			require.ErrorContains(sc.t, sc.start(sc.client.Creation, u).endsWith(await.ErrInvalid, 0), message)
			require.ErrorContains(sc.t, sc.client.Validate(u), message)
		}
		require.ErrorIs(sc.t, await.Validate(plain("v1", "ConfigMap", "c"), await.Rollout(200)), await.ErrInvalid)
		sc.start(sc.client.Creation, manifest("Deployment", "web", "app:1"), await.Rollout(200)).ends(await.ErrInvalid, 0)
		require.Empty(sc.t, sc.Requests())
	})
}

func TestPrecedenceOfSettings(t *testing.T) {
	annotated := annotate("kubeawait.io/timeout", "30s")
	for want, c := range map[time.Duration]struct {
		edits   []func(object)
		options []await.Option
	}{
		10 * s: {},
		20 * s: {nil, []await.Option{await.Defaults(await.Timeout(20 * s)), await.Timeout(0)}},
		30 * s: {[]func(object){annotated}, []await.Option{await.Defaults(await.Timeout(20 * s))}},
		40 * s: {[]func(object){annotated}, []await.Option{await.Timeout(40 * s), await.Defaults(await.Timeout(20 * s))}},
	} {
		stage(t, func(sc scene) {
			client := sc.Client(await.WithDefaults(await.Timeout(10 * s)))
			sc.start(client.Creation, sc.Write(manifest("Deployment", "web", "app:1", c.edits...)), c.options...).ends(await.ErrTimeout, want)
		})
	}
}

func TestProgressComesOncePerChangeAndInOrder(t *testing.T) {
	stage(t, func(sc scene) {
		written := sc.Write(manifest("Deployment", "web", "app:1", replicas(2)))
		wait := sc.start(sc.client.Creation, written)
		_, r := sc.rollOut(written)
		sc.until(s)
		r.Report(counts{Total: 2, Updated: 2, Available: 1})
		sc.until(2 * s)
		sc.Edit(written, annotate("example.com/note", "nothing that shows"))
		sc.until(3 * s)
		r.Finish()
		wait.succeeds(3 * s)
		var told []string
		for _, p := range wait.progress {
			told = append(told, p.Elapsed.String()+" "+string(p.State)+" "+p.String())
		}
		require.Equal(sc.t, []string{
			"0s Unobserved its controller has not yet seen this change (generation 1, observed 0)",
			"0s Progressing 0 of 2 pods updated and available",
			"1s Progressing 1 of 2 pods updated and available",
			"3s Ready 2 pods available",
		}, told)
	})
}

func TestDeleteIsAboutTheUID(t *testing.T) {
	stage(t, func(sc scene) {
		config := sc.Write(plain("v1", "ConfigMap", "c"))
		wait := sc.start(sc.client.Delete, sc.Edit(config, markDeleted(sc.now(), "example.com/backup")))
		require.Equal(sc.t, "waiting for finalizer example.com/backup", wait.waiting().Message)
		sc.Remove(config)
		sc.Write(plain("v1", "ConfigMap", "c"))
		require.Equal(sc.t, awaiters.Gone, wait.succeeds(0).State)
		sc.start(sc.client.Delete, config).succeeds(0)
		sc.start(sc.client.Delete, plain("v1", "ConfigMap", "never")).succeeds(0)
		sc.start(sc.client.Delete, plain("example.com/v1", "NotServed", "x")).succeeds(0)
	})
}

func TestForWaitsForTheKindTheObjectAndItsReadiness(t *testing.T) {
	stage(t, func(sc scene) {
		ref := await.Ref{APIVersion: "example.com/v1", Kind: "Widget", Namespace: "shop", Name: "w"}
		wait := sc.start(func(ctx context.Context, _ runtime.Object, options ...await.Option) (await.Result, error) {
			return sc.client.For(ctx, ref, options...)
		}, nil)
		sc.until(60 * s)
		require.Equal(sc.t, "its kind is not served yet", wait.waiting().Message)
		sc.Play(awaittest.ReadyAfter(30 * s)) // "other" too: its silence would show that the kind never reports
		sc.Write(plain("example.com/v1", "Widget", "other"))
		sc.until(90 * s)
		require.Equal(sc.t, "it does not exist yet", wait.waiting().Message)

		first := sc.Write(ref.Object())
		sc.until(100 * s)
		sc.Remove(first)
		second := sc.Write(plain("example.com/v1", "Widget", "w", annotate("kubeawait.io/skip", "true")))
		require.Equal(sc.t, second.GetUID(), wait.succeeds(130*s).Object.GetUID())
	})
}

func TestRulesOnADefinition(t *testing.T) {
	stage(t, func(sc scene) {
		crd := plain("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.example.com",
			annotate("kubeawait.io/instance-ready-when", "status.lit == 'yes'"), annotate("kubeawait.io/instance-timeout", "40s"))
		crd.SetNamespace("")
		sc.Put(crd)
		sc.Play(awaittest.ReadyAfter(s)) // by convention
		sc.start(sc.client.Creation, sc.Write(plain("example.com/v1", "Widget", "w"))).ends(await.ErrTimeout, 40*s)
		own := sc.Write(plain("example.com/v1", "Widget", "own", annotate("kubeawait.io/wait-for", "condition=Ready")))
		sc.start(sc.client.Creation, own).succeeds(41 * s)
	})
}

func TestSilentCustomResource(t *testing.T) {
	stage(t, func(sc scene) {
		written := sc.Write(plain("example.com/v1", "Widget", "w"))
		strict := sc.start(sc.client.Creation, written, await.OnlyConfirmed())
		require.False(sc.t, sc.start(sc.client.Creation, written).succeeds(15*s).Confirmed)
		strict.ends(await.ErrTimeout, timeout)
	})
}

func TestForEndsWhenItsObjectIsDeletedForGood(t *testing.T) {
	stage(t, func(sc scene) {
		written, _ := sc.rollOut(manifest("Deployment", "web", "app:1"))
		sc.After(4*s, func() { sc.Remove(written) })
		_, err := sc.client.For(sc.t.Context(), await.RefOf(written))
		require.ErrorIs(sc.t, err, await.ErrGone)
		require.Equal(sc.t, 19*s, sc.Elapsed())
	})
}

func TestOnlyASeparateWaitInsistsOnApproval(t *testing.T) {
	stage(t, func(sc scene) {
		request := plain("certificates.k8s.io/v1", "CertificateSigningRequest", "jo")
		request.SetNamespace("")
		written := sc.Write(request)
		require.False(sc.t, sc.start(sc.client.Creation, written).succeeds(15*s).Confirmed)
		_, err := sc.client.For(sc.t.Context(), await.RefOf(written))
		require.ErrorIs(sc.t, err, await.ErrTimeout)
	})
}

func TestCreationThatTakesAnObjectOverDistrustsItsStatus(t *testing.T) {
	stage(t, func(sc scene) {
		balancer := func(port int64) object {
			return plain("v1", "Service", "lb", set(fields{"type": "LoadBalancer", "ports": []any{fields{"port": port}}}, "spec"))
		}
		previous := sc.Edit(sc.Write(balancer(80)), set([]any{fields{"ip": "192.0.2.1"}}, "status", "loadBalancer", "ingress"))
		require.False(sc.t, sc.start(sc.client.Creation, sc.Write(balancer(443)), await.Previous(previous)).succeeds(2*s).Confirmed)
	})
}
