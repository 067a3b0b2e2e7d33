package view

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
)

// output is a buffer that a test can read while the view writes.
type output struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buffer.Write(p)
}

// next returns what was written since the last call.
func (o *output) next() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	defer o.buffer.Reset()
	return o.buffer.String()
}

func item(index int, name string, state awaiters.State, message string) apply.Item {
	ref := await.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "shop", Name: name}
	done := state == awaiters.Ready || state == awaiters.Failed
	it := apply.Item{Index: index, Ref: ref, Done: done}
	it.Result = await.Result{Progress: await.Progress{Ref: ref, State: state, Message: message}, Confirmed: state == awaiters.Ready}
	if state != "" {
		it.Action = apply.Created
	}
	if state == awaiters.Failed {
		it.Err = &await.Error{Ref: ref, Reason: await.ErrFailed, Message: message, Try: "kubectl logs " + name}
	}
	return it
}

func ofKind(kind string, it apply.Item) apply.Item {
	it.Ref.Kind = kind
	return it
}

func TestVerboseLinesAndSignsOfLife(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var stdout, stderr output
		clock := clockwork.NewFakeClock()
		v := Open(Config{Stdout: &stdout, Stderr: &stderr, Clock: clock, Verbose: true})
		after := func(d time.Duration) string {
			synctest.Wait()
			clock.Advance(d)
			synctest.Wait()
			return stderr.next()
		}

		v.Note("waiting for a match")
		assert.Equal(t, "[0:00] waiting for a match\n[0:30] still waiting for a match\n", after(30*time.Second))
		v.Update(item(0, "web", "", ""))
		assert.Empty(t, after(5*time.Second), "nothing has happened yet")

		web := item(0, "web", awaiters.Progressing, "0 of 1 pods available")
		web.Result.Warnings = []string{"no probe"}
		for range 2 {
			v.Update(web)
			v.HandleWarningHeader(299, "", "old\x1b[2J API")
		}
		assert.Equal(t, "warning: Deployment shop/web: no probe\n[0:35] Deployment shop/web: Progressing: 0 of 1 pods available\nwarning: old API\n",
			after(29*time.Second))
		assert.Equal(t, "[1:05] still waiting for Deployment shop/web\n", after(time.Second))
		assert.Equal(t, "[1:35] still waiting for Deployment shop/web\n", after(30*time.Second))
		assert.Empty(t, stdout.next(), "progress is not a result")

		web = item(0, "web", awaiters.Ready, "1 pod available")
		v.Update(web)
		require.NoError(t, v.Close(apply.Report{Items: []apply.Item{web}}, nil))
		assert.Equal(t, "[1:35] Deployment shop/web: Ready: 1 pod available\n", stderr.next())
		assert.Equal(t, "Deployment shop/web  created  Ready  1 pod available\n1 ready in 1m35s\n", stdout.next())
	})
}

type stalled chan struct{}

func (s stalled) Write(p []byte) (int, error) {
	<-s
	return len(p), nil
}

func TestAStalledReaderHoldsUpNoUpdate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stderr := make(stalled)
		v := Open(Config{Stdout: &output{}, Stderr: stderr, Clock: clockwork.NewFakeClock()})
		for i := range 5 { // if one blocked, the bubble would report a deadlock
			v.Update(item(i, "web", awaiters.Progressing, ""))
			synctest.Wait()
		}
		close(stderr)
		require.NoError(t, v.Close(apply.Report{}, nil))
	})
}

func told(t *testing.T, config Config, outcome error, items ...apply.Item) (stdout, stderr string) {
	t.Helper()
	var out, errs output
	config.Stdout, config.Stderr, config.Clock = &out, &errs, clockwork.NewFakeClock()
	require.NoError(t, Open(config).Close(apply.Report{Items: items}, outcome))
	return out.next(), errs.next()
}

func TestFailuresComeLast(t *testing.T) {
	web, db := item(0, "web", awaiters.Failed, "it crashes"), item(1, "db", awaiters.Progressing, "0 of 1")
	db.Done, db.Unfinished = true, true
	queue := item(2, "queue", awaiters.Ready, "stored")
	queue.Result.Confirmed = false
	stdout, stderr := told(t, Config{}, web.Err, web, db, queue)
	assert.Equal(t, `Deployment shop/queue  created  Ready       stored (unconfirmed)
Deployment shop/db     created  Unfinished  0 of 1
Deployment shop/web    created  Failed      it crashes
1 ready, 1 unfinished, 1 failed in 0s
`, stdout)
	assert.Equal(t, "error: Deployment shop/web failed: it crashes\n  try: kubectl logs web\n", stderr)
}

func TestManyFailuresBeginWithTheDecidingOne(t *testing.T) {
	var items []apply.Item
	for i := range 30 {
		items = append(items, item(i, fmt.Sprint("web-", i), awaiters.Failed, "it crashes"))
	}
	_, stderr := told(t, Config{}, items[3].Err, items...)
	assert.Equal(t, maxExplained, strings.Count(stderr, "try:"))
	assert.Contains(t, stderr, "20 more objects")
	assert.Regexp(t, `(?s)error: Deployment shop/web-3 .*error: Deployment shop/web-0 `, stderr)
}

func TestAnUnreachableClusterIsOneLine(t *testing.T) {
	web, db := item(0, "web", "", ""), item(1, "db", "", "")
	web.Err = &apply.Error{Reason: await.ErrUnobservable, Message: "connection refused"}
	db.Err = &apply.Error{Reason: await.ErrUnobservable, Message: "connection refused"}
	stdout, stderr := told(t, Config{}, web.Err, web, db)
	assert.Empty(t, stdout)
	assert.Equal(t, "error: connection refused\n", stderr)
}

func TestOutdatedIsShownBesideHealth(t *testing.T) {
	web := item(0, "web", awaiters.Ready, "1 pod available")
	web.Action, web.Outdated, web.Why, web.Paths = "", true, "spec.paused differs", []string{"spec.paused"}
	web.Err = &apply.Error{Ref: web.Ref, Reason: apply.ErrOutdated, Message: web.Why}
	stdout, stderr := told(t, Config{Mode: Status}, web.Err, web)
	assert.Equal(t, "Deployment shop/web  outdated  Ready  spec.paused differs; 1 pod available\n1 ready; 1 outdated\n", stdout)
	assert.Empty(t, stderr)

	stdout, _ = told(t, Config{Mode: Status, JSON: true}, web.Err, web)
	assert.JSONEq(t, `{"apiVersion": "apps/v1", "kind": "Deployment", "namespace": "shop", "name": "web", "state": "Ready", "confirmed": true,
		"outdated": true, "message": "1 pod available", "why": "spec.paused differs", "paths": ["spec.paused"],
		"error": "Deployment shop/web is outdated: spec.paused differs"}`, stdout)
}

func TestDryRun(t *testing.T) {
	web, old := item(0, "web", "", ""), item(1, "old", "", "")
	web.Action, web.Paths, web.Done = apply.Updated, []string{"spec.replicas"}, true
	old.Action, old.Done = apply.Pruned, true
	stdout, _ := told(t, Config{Mode: DryRun}, nil, web, old)
	assert.Equal(t, `Deployment shop/web  would be updated  spec.replicas
Deployment shop/old  would be pruned
dry run: 1 would be updated, 1 would be pruned
`, stdout)
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestLostResultsAreAnError(t *testing.T) {
	var stderr output
	v := Open(Config{Stdout: fullDisk{}, Stderr: &stderr, Clock: clockwork.NewFakeClock(), JSON: true})
	require.Error(t, v.Close(apply.Report{Items: []apply.Item{item(0, "web", awaiters.Ready, "")}}, nil))
	assert.Equal(t, "error: writing the results: no space left\n", stderr.next())
}

func TestStatusShowsAMissingObjectOnceAndAnUnreadableOneAsUnknown(t *testing.T) {
	web, db := item(0, "web", awaiters.Missing, "it does not exist"), item(1, "db", "", "forbidden")
	web.Action, web.Outdated, web.Why = "", true, "it does not exist"
	web.Err = &await.Error{Ref: web.Ref, Reason: await.ErrGone}
	db.Err = &await.Error{Ref: db.Ref, Reason: await.ErrUnobservable, Message: "forbidden"}
	stdout, stderr := told(t, Config{Mode: Status}, db.Err, web, db)
	assert.Equal(t, `Deployment shop/web  outdated  Missing  it does not exist
Deployment shop/db             Unknown  forbidden
1 missing, 1 unknown; 1 outdated
`, stdout)
	assert.Equal(t, "error: Deployment shop/db could not be observed: forbidden\n", stderr)
}
