package cluster

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/tests/sandbox"
)

func TestApplyADefinitionWithItsObject(t *testing.T) {
	d := newDeployer(t)
	options, dry := d.options(""), d.options("")
	dry.DryRun = true
	crd := "gadgets." + d.namespace + ".example.com"
	for _, options := range []apply.Options{dry, options} {
		assert.Equal(t, []string{"gadget created", crd + " created"}, d.applies(options, gadget(d, "size"), gadgetCRD(d, "size")))
	}
	both := manifestList{gadget(d, "weight"), gadgetCRD(d, "weight")}
	for _, options := range []apply.Options{dry, options} {
		assert.Equal(t, []string{"gadget updated", crd + " updated"}, d.applies(options, both...))
	}
	assert.Empty(t, d.outdated(options, both...))

	kind, err := d.Resolve(d.ctx(), "gd"+d.namespace)
	require.NoError(t, err)
	assert.Equal(t, "Gadget", kind.Kind)

	assert.Equal(t, []string{"gadget deleted", crd + " deleted"}, d.actions(d.Delete(d.ctx(), both, options)))
	assert.Equal(t, []string{"gadget", crd}, d.actions(d.Delete(d.ctx(), both, options)))
}

func TestApplyStopsAtTheFirstFailure(t *testing.T) {
	d := newDeployer(t)
	report, err := d.Apply(d.ctx(), manifestList{deployment("slow", sandbox.ImageNeverReady), job(sandbox.ImageJobFails),
		secret("db", "DATABASE_URL")}, d.options(""))
	require.ErrorIs(t, err, await.ErrFailed)
	assert.True(t, report.Items[0].Unfinished)
	assert.NoError(t, report.Items[0].Err)
	assert.Same(t, err, report.Items[1].Err)
	assert.Equal(t, awaiters.Ready, report.Items[2].Result.State)

	var failure *await.Error
	require.ErrorAs(t, err, &failure)
	assert.Contains(t, failure.Explain(), "fatal: [redacted] is not set", "a log that holds a value of the Secret beside it")
}

func TestApplyTellsEachTimeout(t *testing.T) {
	d := newDeployer(t)
	stuck := manifestList{deployment("one", sandbox.ImageNeverReady), deployment("two", sandbox.ImageNeverReady)}
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	report, err := d.Apply(ctx, stuck, d.options(""))
	require.ErrorIs(t, err, await.ErrTimeout)
	for _, item := range report.Items {
		assert.ErrorIs(t, item.Err, await.ErrTimeout)
	}

	annotated(stuck[0], "kubeawait.io/timeout", "2s")
	report, err = d.Apply(d.ctx(), stuck, d.options(""))
	require.ErrorIs(t, err, await.ErrTimeout)
	assert.True(t, report.Items[1].Unfinished, "stopped by its neighbour's own timeout")
}

func TestApplyReadsInBatchesUnlessCrowdedOut(t *testing.T) {
	d := newDeployer(t)
	var lists, gets atomic.Int32
	d = d.tapped(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		if r.Method == http.MethodGet && strings.HasSuffix(r.URL.Path, "/configmaps") {
			lists.Add(1)
		} else if r.Method == http.MethodGet && strings.Contains(r.URL.Path, "/configmaps/") {
			gets.Add(1)
		}
		return next.RoundTrip(r)
	})
	var many manifestList
	for i := range 250 {
		many = append(many, configMap(fmt.Sprintf("c%03d", i), "1"))
	}
	d.applies(d.options(""), many...)
	assert.Equal(t, [2]int32{1, 0}, [2]int32{lists.Swap(0), gets.Swap(0)})
	assert.Equal(t, "c249 unchanged", d.applies(d.options(""), many...)[249])
	assert.Equal(t, [2]int32{2, 0}, [2]int32{lists.Swap(0), gets.Swap(0)})
	assert.Equal(t, "c249 unchanged", d.applies(d.options(""), many[240:]...)[9])
	assert.Equal(t, [2]int32{1, 10}, [2]int32{lists.Swap(0), gets.Swap(0)})
}

func TestApplyWithARoleThatCannotRead(t *testing.T) {
	d := newDeployer(t)
	rights := sandbox.Rights{Namespace: []rbacv1.PolicyRule{{APIGroups: []string{""}, Resources: []string{"secrets"}, Verbs: []string{"create", "patch"}}}}
	d.as(cluster.Account(t, d.namespace, rights).Config).applies(d.options(""), secret("db", "horse"))
	assert.NotNil(t, d.live(secret("db", "")))
}

func TestWaitForExistenceAndDeletion(t *testing.T) {
	d := newDeployer(t)
	web := deployment("web", sandbox.ImageNeverReady)
	options := d.options("")
	// then has the action begin once the wait has had its first look.
	then := func(action func()) func(apply.Item) {
		var background sync.WaitGroup
		t.Cleanup(background.Wait)
		begin := sync.OnceFunc(func() { background.Go(action) })
		return func(item apply.Item) {
			if item.Result.State != "" {
				begin()
			}
		}
	}
	options.Until, options.OnProgress = apply.UntilExists, then(func() {
		_, err := d.Write(d.ctx(), web, apply.WriteOptions{Namespace: d.namespace})
		assert.NoError(t, err)
	})
	report, err := d.Wait(d.ctx(), manifestList{web}, options)
	require.NoError(t, err)
	assert.Equal(t, d.live(web).GetUID(), report.Items[0].Result.Object.GetUID())

	pods, err := d.Resolve(d.ctx(), "po")
	require.NoError(t, err)
	selection := apply.SelectOptions{Namespace: d.namespace, Labels: "app=web", Wait: true}
	refs, err := d.Select(d.ctx(), pods, selection)
	require.NoError(t, err)
	assert.Len(t, refs, 1)

	options.Until, options.OnProgress = apply.UntilGone, then(func() {
		_, err := d.Remove(d.ctx(), web, apply.RemoveOptions{Namespace: d.namespace})
		assert.NoError(t, err)
	})
	_, err = d.Wait(d.ctx(), manifestList{web}, options)
	require.NoError(t, err)
	assert.Nil(t, d.live(web))

	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	_, err = d.Select(ctx, pods, selection)
	require.ErrorIs(t, err, await.ErrTimeout, "the pods went with their Deployment")
}
