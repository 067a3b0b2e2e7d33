package await_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/await/awaittest"
	"github.com/kubeawait/kubeawait/awaiters"
)

var (
	deploymentKind = schema.GroupKind{Group: "apps", Kind: "Deployment"}
	widgetKind     = schema.GroupKind{Group: "example.com", Kind: "Widget"}

	unreadyStatus = set(fields{"observedGeneration": 1, "conditions": []any{fields{"type": "Ready", "status": "False"}}}, "status")
)

func saying(state awaiters.State, message string) awaiters.Hook {
	return func(awaiters.Snapshot) awaiters.Verdict { return state.Because("%s", message) }
}

func TestADeleteHookAloneKeepsTheRule(t *testing.T) {
	onlyDelete := awaiters.Awaiter{Delete: saying(awaiters.Gone, "as good as gone")}
	registered := func(version string) await.Option {
		registry := awaiters.Default()
		registry.Register(deploymentKind.WithVersion(version), onlyDelete)
		return await.UseRegistry(registry)
	}
	for name, option := range map[string]await.Option{"every version": registered(""), "one version": registered("v1"), "one call": await.UseAwaiter(onlyDelete)} {
		t.Run(name, func(t *testing.T) {
			stage(t, func(sc scene) {
				sc.Play(awaittest.CrashLoop("no database"))
				written := sc.Write(manifest("Deployment", "web", "app:1"))
				require.Contains(sc.t, sc.start(sc.client.Creation, written, option).endsWith(await.ErrFailed, 20*s).Explain(), "no database")
				require.Equal(sc.t, "as good as gone", sc.start(sc.client.Delete, written, option).succeeds(20*s).Message)
			})
		})
	}
}

func TestAKindThatIsNotAwaitedIsNeverConfirmed(t *testing.T) {
	optedOut := awaiters.Default()
	optedOut.Register(deploymentKind.WithVersion(""), awaiters.Stored())
	for name, registry := range map[string]*awaiters.Registry{"the zero value": {}, "other kinds only": awaiters.Only(widgetKind), "opted out": optedOut} {
		t.Run(name, func(t *testing.T) {
			stage(t, func(sc scene) {
				client := sc.Client(await.WithRegistry(registry))
				web := sc.Write(manifest("Deployment", "web", "app:1"))
				require.False(sc.t, sc.start(client.Creation, web).succeeds(0).Confirmed)
				require.True(sc.t, sc.start(client.Creation, sc.Write(plain("v1", "ConfigMap", "c"))).succeeds(0).Confirmed)
				require.Empty(sc.t, sc.Requests())

				// The user's own condition still applies, and stands behind the gate.
				sc.start(client.Creation, web, await.ReadyWhen("true"), await.Timeout(9*s)).ends(await.ErrTimeout, 9*s)
			})
		})
	}
}

func TestTheFallback(t *testing.T) {
	stage(t, func(sc scene) {
		sc.Put(plain("example.com/v1", "Widget", "w", unreadyStatus))
		widget := sc.Write(plain("example.com/v1", "Widget", "w", set(2, "spec", "size")))
		registry := awaiters.Only(deploymentKind)
		client := sc.Client(await.WithRegistry(registry), await.WithDefaults(await.Timeout(9*s)))
		sc.start(client.Update, widget).ends(await.ErrTimeout, 9*s)

		registry.SetFallback(awaiters.Stored())
		require.False(sc.t, sc.start(client.Update, widget).succeeds(9*s).Confirmed)
		requests := len(sc.Requests())
		sc.start(client.Update, widget, await.IgnoreAnnotations()).succeeds(9 * s)
		require.Len(sc.t, sc.Requests(), requests, "nothing on its CRD could matter")
		sc.start(client.Creation, sc.Write(manifest("Deployment", "web", "app:1"))).ends(await.ErrTimeout, 18*s)

		listed := awaiters.Only(widgetKind)
		listed.SetFallback(awaiters.Stored())
		sc.start(client.Update, widget, await.UseRegistry(listed)).ends(await.ErrTimeout, 27*s)
	})
}

func TestWrapReachesEveryHookAndVersion(t *testing.T) {
	stage(t, func(sc scene) {
		registry := awaiters.Default()
		registry.Register(deploymentKind.WithVersion("v1"), awaiters.Awaiter{Delete: saying(awaiters.Gone, "gone")})
		registry.Wrap(deploymentKind.WithVersion(""), func(s awaiters.Snapshot, v awaiters.Verdict) awaiters.Verdict {
			if v.State == awaiters.Ready && s.Live.GetLabels()["approved"] == "" {
				return awaiters.Failed.Because("not approved")
			}
			return v
		})
		client := sc.Client(await.WithRegistry(registry))
		web, _ := sc.healthy(manifest("Deployment", "web", "app:1"))
		sc.start(client.Creation, web).ends(await.ErrFailed, 0)
		sc.start(client.Update, web).ends(await.ErrFailed, 0)
		result, err := client.Read(sc.t.Context(), web)
		require.NoError(sc.t, err)
		require.ErrorContains(sc.t, result.Err(), "not approved")

		sc.start(client.Update, sc.Edit(web, set("yes", "metadata", "labels", "approved"))).succeeds(0)
		sc.Play(awaittest.CrashLoop("no database"))
		require.ErrorContains(sc.t, sc.start(client.Creation, sc.Write(manifest("Deployment", "api", "app:1"))).endsWith(await.ErrFailed, 20*s), "crashing")
	})
}

func TestWrapHoldsInAnyOrder(t *testing.T) {
	v1 := widgetKind.WithVersion("v1")
	own := awaiters.Awaiter{Creation: saying(awaiters.Ready, "own"), Delete: saying(awaiters.Gone, "gone")}
	for name, choose := range map[string]func(*awaiters.Registry){
		"one version":   func(r *awaiters.Registry) { r.Register(v1, own) },
		"every version": func(r *awaiters.Registry) { r.Register(widgetKind.WithVersion(""), own) },
		"the fallback":  func(r *awaiters.Registry) { r.SetFallback(own) },
	} {
		for _, version := range []string{"", "v1"} {
			var registry awaiters.Registry
			registry.Wrap(widgetKind.WithVersion(version), func(_ awaiters.Snapshot, v awaiters.Verdict) awaiters.Verdict {
				return v.State.Because("%s, wrapped", v.Message)
			})
			choose(&registry)
			result, err := await.Judge(plain("example.com/v1", "Widget", "w"), await.UseRegistry(&registry))
			require.NoError(t, err)
			require.Equal(t, "own, wrapped", result.Message, name)
			require.Equal(t, "gone", registry.Lookup(v1).Delete(awaiters.Snapshot{}).Message, name)
		}
	}
}

func TestAPodThatTwoRelationsSelectCountsOnce(t *testing.T) {
	stage(t, func(sc scene) {
		registry, pods := awaiters.Default(), corev1.SchemeGroupVersion.WithResource("pods")
		registry.Register(deploymentKind.WithVersion(""), awaiters.Awaiter{Related: awaiters.PodRelations(), Delete: saying(awaiters.Gone, "gone")})
		registry.Wrap(deploymentKind.WithVersion(""), func(s awaiters.Snapshot, v awaiters.Verdict) awaiters.Verdict {
			return v.State.Because("%d", len(s.Related[pods].Objects))
		})
		web, _ := sc.healthy(manifest("Deployment", "web", "app:1", set(2, "spec", "replicas")))
		result, err := sc.client.Read(sc.t.Context(), web, await.UseRegistry(registry))
		require.NoError(sc.t, err)
		require.Equal(sc.t, "2", result.Message)
	})
}

func TestARuleForOneCall(t *testing.T) {
	stage(t, func(sc scene) {
		web, _ := sc.healthy(manifest("Deployment", "web", "app:1"))
		own := await.UseAwaiter(awaiters.Awaiter{Creation: saying(awaiters.Failed, "refused")})
		require.ErrorContains(sc.t, sc.start(sc.client.Update, web, own).endsWith(await.ErrFailed, 0), "refused")
		sc.start(sc.client.Update, web).succeeds(0)

		unobserved := sc.Write(manifest("Deployment", "web", "app:2"))
		sc.start(sc.client.Update, unobserved, own, await.Timeout(9*s)).ends(await.ErrTimeout, 9*s)
	})
}

func TestARuleReadsOnlyCurrentConditions(t *testing.T) {
	for observed, want := range map[int]string{1: ", ", 2: "True, Fine"} {
		widget := plain("example.com/v1", "Widget", "w", set(2, "metadata", "generation"),
			set([]any{fields{"type": "Synced", "status": "true", "reason": "Fine", "observedGeneration": observed}}, "status", "conditions"))
		result, err := await.Judge(widget, await.UseAwaiter(awaiters.Awaiter{Creation: func(s awaiters.Snapshot) awaiters.Verdict {
			return awaiters.Ready.Because("[%s, %s]", s.Condition("synced").Status, s.Condition("synced").Reason)
		}}))
		require.NoError(t, err)
		require.Equal(t, "["+want+"]", result.Message)
	}
}
