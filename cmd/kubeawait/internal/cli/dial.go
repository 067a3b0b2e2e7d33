package cli

import (
	"bufio"
	"context"
	"net"
	"time"

	"github.com/kubeawait/kubeawait/internal/kube"
)

const (
	// With more than kube.ManyWaits under way, a connection is read only every readGap. That delays answers too, and so is not for a run that mostly writes.
	readGap        = 25 * time.Millisecond
	readBufferSize = 64 << 10
)

// dialInBatches is client-go's default dialer, but for connections that are read in batches during a large deploy.
// The process would otherwise wake for each packet, which is a quarter of its work.
func dialInBatches(waits func() int) func(ctx context.Context, network, address string) (net.Conn, error) {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := (&net.Dialer{Timeout: 30 * time.Second, KeepAlive: 30 * time.Second}).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return inBatches(conn, waits), nil
	}
}

func inBatches(conn net.Conn, waits func() int) net.Conn {
	return batchedConn{conn, bufio.NewReaderSize(&spacedReader{conn: conn, waits: waits}, readBufferSize)}
}

type batchedConn struct {
	net.Conn
	batch *bufio.Reader
}

func (b batchedConn) Read(p []byte) (int, error) { return b.batch.Read(p) }

type spacedReader struct {
	conn  net.Conn
	waits func() int
	// drained is when a read last took all that had arrived, or zero if the last one did not.
	drained time.Time
}

func (r *spacedReader) Read(p []byte) (int, error) {
	if !r.drained.IsZero() && r.waits() > kube.ManyWaits {
		time.Sleep(readGap - time.Since(r.drained))
	}
	n, err := r.conn.Read(p)
	r.drained = time.Time{}
	if n < len(p) {
		r.drained = time.Now()
	}
	return n, err
}
