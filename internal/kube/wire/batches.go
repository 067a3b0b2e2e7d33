package wire

import (
	"bufio"
	"context"
	"io"
	"time"

	"github.com/kubeawait/kubeawait/clock"
)

// batchInterval is how often busy watches are read. An event that is handled alone finds nothing
// in the processor's caches, and costs twice as much as one of a batch.
const batchInterval = 150 * time.Millisecond

type batchKey struct{}

// InBatches returns a context whose watches are read only every so often, all at the same moment, while busy is true.
// It has no effect on a host's own clients.
func InBatches(ctx context.Context, busy func() bool) context.Context {
	return context.WithValue(ctx, batchKey{}, busy)
}

// batched returns a watch's body as the context asks for it.
func batched(ctx context.Context, body io.ReadCloser) io.ReadCloser {
	busy, wanted := ctx.Value(batchKey{}).(func() bool)
	if !wanted {
		return body
	}
	return struct {
		io.Reader
		io.Closer
	}{bufio.NewReader(&batchReader{ctx: ctx, body: body, busy: busy}), body}
}

type batchReader struct {
	ctx  context.Context
	body io.Reader
	busy func() bool
}

// Read pauses once it has had to wait for data. What arrives meanwhile is then read with no pause, however the transport divides it.
func (r *batchReader) Read(p []byte) (int, error) {
	const waited = time.Millisecond
	system := clock.Real()
	began := system.Now()
	n, err := r.body.Read(p)
	if now := system.Now(); err == nil && n < len(p) && now.Sub(began) >= waited && r.busy() {
		_ = clock.Sleep(r.ctx, system, now.Truncate(batchInterval).Add(batchInterval).Sub(now)) // the next read sees ctx
	}
	return n, err
}
