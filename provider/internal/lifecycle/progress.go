package lifecycle

import (
	"fmt"
	"sync"
	"time"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/clock"
)

// statusInterval is the least time between two status lines. Without a terminal, a host prints each of them.
const statusInterval = time.Second

// WithProgress runs a call on many objects, and gives the host one status line for them all.
func (op Operation) WithProgress(options apply.Options, call func(apply.Options) (apply.Report, error)) (apply.Report, error) {
	if op.Status == nil {
		return call(options)
	}
	p := &progress{show: op.Status, clock: op.Client.Cluster.Waiter().Clock(), underWay: map[int]string{}, done: map[int]bool{}, failed: map[int]bool{}}
	defer p.flush()
	options.OnProgress = p.update
	return call(options)
}

type progress struct {
	show  func(line string)
	clock clock.Clock

	mu sync.Mutex
	// These are by an item's Index. followed is the one whose progress is shown, for as long as it is under way.
	underWay        map[int]string
	done, failed    map[int]bool
	total, followed int
	// cancelFlush is set while a change has yet to be shown.
	cancelFlush func() bool
}

func (p *progress) update(item apply.Item) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.total = max(p.total, item.Index+1)
	switch line := item.Result.String(); {
	case item.Done:
		p.done[item.Index] = true
		if item.Err != nil {
			p.failed[item.Index] = true
		}
		delete(p.underWay, item.Index)
	case line != "":
		p.underWay[item.Index] = item.Ref.String() + ": " + line
		if len(item.Result.Causes) > 0 {
			p.followed = item.Index
		}
	}
	if p.cancelFlush == nil {
		p.cancelFlush = p.clock.AfterFunc(statusInterval, p.flush).Stop
	}
}

func (p *progress) flush() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.cancelFlush == nil {
		return
	}
	p.cancelFlush()
	p.cancelFlush = nil
	line := fmt.Sprintf("%d of %d objects done", len(p.done), p.total)
	if len(p.failed) > 0 {
		line += fmt.Sprintf(", %d failed", len(p.failed))
	}
	if len(p.underWay) > 0 {
		for p.underWay[p.followed] == "" {
			p.followed = (p.followed + 1) % p.total
		}
		line += "; " + p.underWay[p.followed]
	}
	p.show(line)
}
