package pulumi

import (
	"context"
	"sync"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/secret"
)

// Host is the part of Pulumi's provider.HostClient that shows messages.
type Host interface {
	// Log adds a message to the diagnostics at the end of the run.
	Log(ctx context.Context, severity diag.Severity, urn resource.URN, message string) error
	// LogStatus replaces the resource's live status line.
	LogStatus(ctx context.Context, severity diag.Severity, urn resource.URN, message string) error
}

// Adapter starts the operations of one provider process. It is safe for concurrent use.
type Adapter struct {
	host Host

	mu        sync.Mutex
	cancelled bool
	running   map[*Operation]struct{}
}

// New returns an Adapter that reports to host.
func New(host Host) *Adapter {
	return &Adapter{host: host, running: map[*Operation]struct{}{}}
}

// Cancel cancels the context of every operation, present and future. Call it from
// the Cancel RPC: that is all that a provider hears of Ctrl-C, since the contexts of
// running RPCs stay live. Pulumi also sends it at a normal exit, so it may be repeated.
func (a *Adapter) Cancel() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.cancelled = true
	for op := range a.running {
		op.cancel()
	}
}

// Begin starts the work of one RPC. timeout is the request's, in seconds, with 0 for
// unset. The secrets in inputs are hidden in all that the operation reports. Use the
// returned context for the write and the wait, so that the timeout covers the two
// together, and call [Operation.End] afterwards.
func (a *Adapter) Begin(ctx context.Context, urn string, timeout float64, inputs resource.PropertyMap) (context.Context, *Operation) {
	secrets := secretsIn(resource.NewObjectProperty(inputs), false)
	op := &Operation{
		adapter:  a,
		timeout:  time.Duration(timeout * float64(time.Second)),
		secret:   inputs.ContainsSecrets(),
		redact:   await.Redact(secrets...),
		redactor: secret.Named(secrets...),
		display:  newDisplay(context.WithoutCancel(ctx), a.host, resource.URN(urn)),
	}
	if op.timeout > 0 {
		ctx, op.cancel = context.WithTimeout(ctx, op.timeout)
	} else {
		ctx, op.cancel = context.WithCancel(ctx)
	}

	a.mu.Lock()
	defer a.mu.Unlock()
	a.running[op] = struct{}{}
	if a.cancelled {
		op.cancel()
	}
	return ctx, op
}

// Operation is one Create, Update, Read or Delete of a resource.
type Operation struct {
	adapter  *Adapter
	cancel   context.CancelFunc
	timeout  time.Duration
	secret   bool
	redact   await.Option
	redactor secret.Redactor // for what does not come from a wait
	display  *display
}

// Options returns the options for this operation's wait: the custom timeout, the
// secrets to redact, and progress as Pulumi's status line and warnings.
func (op *Operation) Options() []await.Option {
	return []await.Option{await.Timeout(op.timeout), op.redact, await.OnProgress(op.display.progress)}
}

// Warn adds a warning, without the operation's secrets, to the run's diagnostics.
func (op *Operation) Warn(message string) { op.display.log(diag.Warning, op.Redact(message)) }

// Info is [Operation.Warn] for a message that is no warning.
func (op *Operation) Info(message string) { op.display.log(diag.Info, op.Redact(message)) }

// Status replaces the resource's live status line, for work that is more than one wait. It does not block.
func (op *Operation) Status(line string) {
	op.display.progress(await.Progress{Message: op.Redact(line)})
}

// End cancels the operation's context, and returns once Pulumi has its last message, or after 1.5 s.
func (op *Operation) End() {
	op.cancel()
	op.display.flush()

	op.adapter.mu.Lock()
	defer op.adapter.mu.Unlock()
	delete(op.adapter.running, op)
}
