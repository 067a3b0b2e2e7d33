package pulumi

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/kubeawait/kubeawait/await"
)

const (
	// sendLimit bounds one message.
	sendLimit = 5 * time.Second
	// flushLimit bounds how long a result waits for all messages, so that a stuck engine cannot keep it past its deadline.
	flushLimit = 1500 * time.Millisecond
)

type message struct {
	severity diag.Severity
	text     string
	status   bool
}

// display passes one resource's messages to Pulumi in order, without making the wait
// stand still for an RPC. A status line that was overtaken before its turn is dropped.
type display struct {
	send func(message)

	mu    sync.Mutex
	queue []message
	// sent is closed once the queue is empty. It is nil while nothing is being sent.
	sent   chan struct{}
	status string
	warned []string
}

func newDisplay(ctx context.Context, host Host, urn resource.URN) *display {
	return &display{send: func(m message) {
		ctx, cancel := context.WithTimeout(ctx, sendLimit)
		defer cancel()
		log := host.Log
		if m.status {
			log = host.LogStatus
		}
		_ = log(ctx, m.severity, urn, withoutDirectives(m.text)) // a lost message must not change a verdict
	}}
}

// progress shows where a wait stands. Pulumi leaves the last status line on the
// screen, and the last progress of a wait tells how it ended.
func (d *display) progress(p await.Progress) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, warning := range p.Warnings {
		if !slices.Contains(d.warned, warning) {
			d.warned = append(d.warned, warning)
			d.enqueue(message{severity: diag.Warning, text: warning})
		}
	}
	line := p.String()
	if line != "" && line != d.status {
		d.status = line
		d.queue = slices.DeleteFunc(d.queue, func(m message) bool { return m.status })
		d.enqueue(message{severity: diag.Info, text: line, status: true})
	}
}

func (d *display) log(severity diag.Severity, text string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.enqueue(message{severity: severity, text: text})
}

// enqueue needs d.mu held.
func (d *display) enqueue(m message) {
	d.queue = append(d.queue, m)
	if d.sent == nil {
		d.sent = make(chan struct{})
		go d.drain()
	}
}

func (d *display) drain() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for len(d.queue) > 0 {
		next := d.queue[0]
		d.queue = d.queue[1:]
		d.mu.Unlock()
		d.send(next)
		d.mu.Lock()
	}
	close(d.sent)
	d.sent = nil
}

// flush waits for the messages, up to flushLimit. What is left then is still sent.
func (d *display) flush() {
	d.mu.Lock()
	sent := d.sent
	d.mu.Unlock()
	if sent == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), flushLimit)
	defer cancel()
	select {
	case <-sent:
	case <-ctx.Done():
	}
}
