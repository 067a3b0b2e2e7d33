package apply_test

import (
	"context"
	"net/http"
	"path"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/apply/internal/fakecluster"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/fakehttp"
)

// overlap is a cluster on which runs of the release shop meet.
type overlap struct {
	*testing.T
	cluster fakecluster.Transport
	exists  map[string]bool
}

var ofShop = apply.Options{Namespace: "shop", Release: "shop", CreateNamespace: true, Prune: true}

func newOverlap(t *testing.T) overlap {
	o := overlap{T: t, exists: map[string]bool{}}
	o.cluster.Cluster = fakecluster.New(clock.Real(), func(write fakecluster.Write) {
		o.exists[write.Object.GetName()] = write.Effect != fakecluster.Removed
	})
	return o
}

func (o overlap) client(transport http.RoundTripper) *apply.Client {
	client, err := apply.New(&rest.Config{Host: "http://127.0.0.1", Transport: transport})
	require.NoError(o, err)
	return client
}

func configMaps(names ...string) (all []*unstructured.Unstructured) {
	for _, name := range names {
		all = append(all, await.Ref{APIVersion: "v1", Kind: "ConfigMap", Name: name}.Object())
	}
	return all
}

// stall begins an apply of the ConfigMaps early and late, and holds up the write of late. finish lets that be stored, and kills the apply.
func (o overlap) stall() (finish func()) {
	ctx, kill := context.WithCancel(o.Context())
	goOn := make(chan struct{})
	client := o.client(fakehttp.Transport(func(request *http.Request) (*http.Response, error) {
		if request.Method == http.MethodPatch && path.Base(request.URL.Path) == "late" && !request.URL.Query().Has("dryRun") {
			<-goOn
			defer kill()
		}
		return o.cluster.RoundTrip(request)
	}))
	go func() {
		defer kill()
		_, _ = client.Apply(ctx, configMaps("early", "late"), ofShop)
	}()
	synctest.Wait()
	return func() {
		close(goOn)
		<-ctx.Done()
	}
}

// assertDeletionTakesLate fails if the release has lost track of the ConfigMap late.
func (o overlap) assertDeletionTakesLate() {
	require.True(o, o.exists["late"])
	_, err := o.client(o.cluster).Delete(o.Context(), nil, ofShop)
	require.NoError(o, err)
	assert.False(o, o.exists["late"])
}

func TestDeletionKeepsTheEntryOfWhatAnEarlierApplyWritesMeanwhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := newOverlap(t)
		finish := o.stall()
		_, err := o.client(fakehttp.Transport(func(request *http.Request) (*http.Response, error) {
			if request.Method == http.MethodDelete && path.Base(request.URL.Path) == "early" {
				finish()
			}
			return o.cluster.RoundTrip(request)
		})).Delete(t.Context(), nil, ofShop)
		assert.ErrorIs(t, err, await.ErrSuperseded)
		o.assertDeletionTakesLate()
	})
}

func TestPruneKeepsTheEntryOfWhatAnOvertakenApplyMayYetWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := newOverlap(t)
		finish := o.stall()
		for _, names := range [][]string{{"early", "late"}, {"early", "late"}, {"early"}} {
			_, err := o.client(o.cluster).Apply(t.Context(), configMaps(names...), ofShop)
			assert.NoError(t, err)
		}
		assert.False(t, o.exists["late"])
		finish()
		o.assertDeletionTakesLate()
	})
}

func TestAnApplyDoesNotReplaceWhatALaterOneHasWritten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := newOverlap(t)
		job := func(revision int) []*unstructured.Unstructured {
			return version{{Kind: "Job", Namespace: "shop", Name: "index"}: {Revision: revision}}.manifests()
		}
		applyFirstRevision := func() apply.Action {
			report, err := o.client(o.cluster).Apply(t.Context(), job(1), ofShop)
			require.NoError(t, err)
			return report.Items[0].Action
		}
		applyFirstRevision()
		_, err := o.client(fakehttp.Transport(func(request *http.Request) (*http.Response, error) {
			if request.Method == http.MethodDelete {
				_, err := o.client(o.cluster).Apply(t.Context(), job(1), ofShop)
				assert.NoError(t, err)
			}
			return o.cluster.RoundTrip(request)
		})).Apply(t.Context(), job(2), ofShop)
		assert.ErrorIs(t, err, await.ErrSuperseded)
		assert.Equal(t, apply.Unchanged, applyFirstRevision())

		for _, want := range []apply.Action{apply.Replaced, apply.Unchanged} {
			report, err := o.client(o.cluster).Apply(t.Context(), job(2), ofShop)
			require.NoError(t, err)
			assert.Equal(t, want, report.Items[0].Action)
		}
	})
}

func TestAnApplyThatMayHaveOverwrittenALaterOneFails(t *testing.T) {
	for _, kind := range []string{"ConfigMap", "Secret"} {
		for laterRevision, want := range []error{nil, await.ErrSuperseded} {
			synctest.Test(t, func(t *testing.T) {
				o, config := newOverlap(t), key{Kind: kind, Namespace: "shop", Name: "config"}
				_, err := o.client(fakehttp.Transport(func(request *http.Request) (*http.Response, error) {
					if request.Method == http.MethodPatch && path.Base(request.URL.Path) == config.Name {
						_, err := o.client(o.cluster).Apply(t.Context(), version{config: {Revision: laterRevision}}.manifests(), ofShop)
						assert.NoError(t, err)
					}
					return o.cluster.RoundTrip(request)
				})).Apply(t.Context(), version{config: {}}.manifests(), ofShop)
				assert.ErrorIs(t, err, want, kind)
			})
		}
	}
}

func TestAHookIsNotWrittenIntoAnObjectThatIsBeingDeleted(t *testing.T) {
	for name, deletedAt := range map[string]string{"before it is read": http.MethodGet, "after it is read": http.MethodPatch} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				o, hook := newOverlap(t), key{Kind: "Secret", Namespace: "shop", Name: "token"}
				_, err := o.client(o.cluster).Apply(t.Context(), version{hook: {}}.manifests(), ofShop)
				require.NoError(t, err)
				beginDeletion := sync.OnceFunc(func() {
					_, err := o.client(o.cluster).Delete(t.Context(), version{hook: {}}.manifests(), apply.Options{Await: []await.Option{await.Set("skip", "true")}})
					assert.NoError(t, err)
				})
				report, err := o.client(fakehttp.Transport(func(request *http.Request) (*http.Response, error) {
					if request.Method == deletedAt {
						beginDeletion()
					}
					return o.cluster.RoundTrip(request)
				})).Apply(t.Context(), version{hook: {Hook: "pre-upgrade", Policy: "hook-succeeded"}}.manifests(), ofShop)
				if deletedAt == http.MethodPatch {
					assert.ErrorIs(t, err, await.ErrGone)
					return
				}
				require.NoError(t, err)
				assert.Equal(t, apply.Replaced, report.Items[0].Action)
			})
		})
	}
}

func TestAnApplyIsNotSupersededByItsOwnReplacement(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o, job := newOverlap(t), key{Kind: "Job", Namespace: "shop", Name: "index"}
		for revision, want := range []apply.Action{apply.Created, apply.Replaced, apply.Replaced} {
			report, err := o.client(o.cluster).Apply(t.Context(), version{job: {Revision: revision}}.manifests(), ofShop)
			require.NoError(t, err)
			assert.Equal(t, want, report.Items[0].Action)
		}
	})
}

func TestAnInstallThatBeginsBetweenTheFirstReadsMakesNoUpgrade(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := newOverlap(t)
		chart := version{
			{Kind: "ConfigMap", Namespace: "shop", Name: "config"}: {},
			{Kind: "Job", Namespace: "shop", Name: "seed"}:         {Hook: "post-install", Fails: true},
		}
		failed := make(chan struct{})
		go func() {
			defer close(failed)
			time.Sleep(time.Second)
			_, err := o.client(o.cluster).Apply(t.Context(), chart.manifests(), ofShop)
			assert.ErrorIs(t, err, await.ErrFailed)
		}()
		_, err := o.client(fakehttp.Transport(func(request *http.Request) (*http.Response, error) {
			if path.Base(request.URL.Path) == "config" {
				<-failed
			}
			return o.cluster.RoundTrip(request)
		})).Apply(t.Context(), chart.manifests(), ofShop)
		assert.ErrorContains(t, err, "Job shop/seed failed", "no apply has succeeded, so the hook must run")
	})
}
