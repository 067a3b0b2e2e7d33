package apply_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/apply/internal/fakecluster"
	"github.com/kubeawait/kubeawait/clock"
)

const (
	runTimeout = 3 * time.Minute
	// restTime is enough for the cluster's controllers to finish.
	restTime = 10 * time.Second
	// stranger is the user who is no release.
	stranger = "someone"
)

// call is a run as it was played.
type call struct {
	run
	name    string
	version version
	// undisturbed says that it began on a cluster at rest, was alone, and was not killed.
	undisturbed bool
	// err is errKilled if the run got as far as its kill.
	err error
}

// event is the beginning or the end of a call, a write, or else the end of a round.
type event struct {
	at           time.Duration
	began, ended *call
	write        *fakecluster.Write
}

// player plays a history through the public API, and records what happens.
type player struct {
	t        *testing.T
	history  history
	cluster  *fakecluster.Cluster
	start    time.Time
	versions map[string]version
	calls    int

	mu     sync.Mutex
	events []event
}

// play ends every history with an apply that prunes and then the deletion of each release, all undisturbed.
func (h history) play(t *testing.T) (events []event) {
	synctest.Test(t, func(t *testing.T) {
		p := &player{t: t, history: h, start: time.Now(), versions: map[string]version{shop: version{}.edited(shop, h.Start)}}
		p.cluster = fakecluster.New(clock.Real(), func(write fakecluster.Write) { p.record(event{write: &write}) })
		p.createAsStranger(namespaceKey(blog))
		if !h.OwnNamespace {
			p.createAsStranger(namespaceKey(shop))
		}
		for _, r := range h.Rounds {
			p.playRound(r)
		}
		p.playRound(round{First: run{Release: shop, Prune: true, Edits: p.versions[shop].withoutFailures()}})
		p.playRound(round{First: run{Release: blog, Delete: true}})
		p.playRound(round{First: run{Release: shop, Delete: true}})
		p.mu.Lock()
		defer p.mu.Unlock()
		events = p.events
	})
	return events
}

func (p *player) record(e event) {
	p.mu.Lock()
	defer p.mu.Unlock()
	e.at = time.Since(p.start)
	p.events = append(p.events, e)
}

func (p *player) playRound(r round) {
	if !r.Hurried {
		time.Sleep(restTime)
	}
	for _, slot := range r.Strangers {
		if slots[slot].Kind != "Job" { // a release may replace anyone's Job
			p.createAsStranger(slots[slot])
		}
	}
	first := p.newCall(r.First)
	first.undisturbed = !r.Hurried && r.Meanwhile == nil
	var meanwhile []*call
	for _, other := range r.Meanwhile {
		meanwhile = append(meanwhile, p.newCall(other))
	}
	var others sync.WaitGroup
	startOthers := sync.OnceFunc(func() {
		others.Go(func() {
			time.Sleep(time.Nanosecond) // events at one instant have no order
			for _, other := range meanwhile {
				p.playCall(other, &network{})
			}
		})
	})
	p.playCall(first, &network{pauseAt: r.At, pause: r.Pause, onPause: startOthers})
	startOthers()
	others.Wait()
	p.record(event{})
}

func (p *player) newCall(r run) *call {
	p.calls++
	c := &call{run: r, name: fmt.Sprintf("run %d", p.calls)}
	if !r.Delete {
		p.versions[r.Release] = p.versions[r.Release].edited(r.Release, r.Edits)
		c.version = p.versions[r.Release].complete(r.Release, p.history.OwnNamespace)
	}
	return c
}

// playCall gives the run a Client of its own, as a process has.
func (p *player) playCall(c *call, n *network) {
	ctx, cancel := context.WithTimeout(context.Background(), runTimeout)
	defer cancel()
	n.cluster, n.seed, n.call, n.cancel, n.repeats = p.cluster, p.history.Seed, c, cancel, map[string]int{}
	client, err := apply.New(&rest.Config{Host: "http://127.0.0.1", Transport: n})
	if !assert.NoError(p.t, err) {
		return
	}
	p.record(event{began: c})
	options := apply.Options{Namespace: c.Release, Release: c.Release, Prune: c.Prune}
	if c.Delete {
		_, c.err = client.Delete(ctx, nil, options)
	} else {
		_, c.err = client.Apply(ctx, c.version.manifests(), options)
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.killed {
		c.err, c.undisturbed = errKilled, false
	}
	p.record(event{ended: c})
}

// createAsStranger does nothing if the object exists, or its namespace does not.
func (p *player) createAsStranger(k key) {
	client, err := dynamic.NewForConfig(&rest.Config{Host: "http://127.0.0.1", Transport: fakecluster.Transport{Cluster: p.cluster, User: stranger}})
	require.NoError(p.t, err)
	object := emptyObject(k)
	object.SetLabels(map[string]string{"made-by": stranger})
	resource := schema.GroupVersionResource{Version: "v1", Resource: strings.ToLower(k.Kind) + "s"}
	_, _ = client.Resource(resource).Namespace(k.Namespace).Create(context.Background(), object, metav1.CreateOptions{FieldManager: stranger})
}

func (e event) String() string {
	text := "the round is over"
	switch c := e.began; {
	case c != nil && c.Delete:
		text = c.name + " begins to delete " + c.Release
	case c != nil:
		text = fmt.Sprintf("%s begins to apply %s, prune: %t", c.name, c.Release, c.Prune)
		for _, k := range c.version.keys() {
			text += fmt.Sprintf("\n%14s%s, revision %d %v", "", k, c.version[k].Revision, c.version.manifest(k).GetAnnotations())
		}
	case e.ended != nil:
		text, _, _ = strings.Cut(fmt.Sprintf("%s ends: %v", e.ended.name, e.ended.err), "\n")
	case e.write != nil:
		text = fmt.Sprintf("  %-7s %-11s %s %s", e.write.User, e.write.Effect, fakecluster.KeyOf(e.write.Object), describe(e.write.Object))
	}
	return fmt.Sprintf("%8.3fs %s", e.at.Seconds(), text)
}
