package cli

import (
	"bufio"
	"context"
	"net"
	"time"

	"github.com/kubeawait/kubeawait/clock"
)

const (
	// A connection is busy once it has been read busyReads times with no lull. It is then read only every readGap.
	busyReads, lull = 500, 250 * time.Millisecond
	readGap         = 20 * time.Millisecond
	readBufferSize  = 64 << 10
)

// dialInBatches is client-go's default dialer, but for connections that are read in batches while they are busy.
// In a large deploy the process would otherwise wake for each packet, which is a quarter of its work.
func dialInBatches(c clock.Clock) func(ctx context.Context, network, address string) (net.Conn, error) {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := (&net.Dialer{Timeout: 30 * time.Second, KeepAlive: 30 * time.Second}).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return inBatches(conn, c), nil
	}
}

func inBatches(conn net.Conn, c clock.Clock) net.Conn {
	return batchedConn{conn, bufio.NewReaderSize(&spacedReader{conn: conn, clock: c}, readBufferSize)}
}

type batchedConn struct {
	net.Conn
	batch *bufio.Reader
}

func (b batchedConn) Read(p []byte) (int, error) { return b.batch.Read(p) }

// spacedReader pauses before a read, if the connection is busy and the last read took all that had arrived.
type spacedReader struct {
	conn  net.Conn
	clock clock.Clock

	last    time.Time
	reads   int // since the last lull
	drained bool
}

func (r *spacedReader) Read(p []byte) (int, error) {
	if r.reads >= busyReads && r.drained {
		r.clock.Sleep(readGap - r.clock.Since(r.last))
	}
	n, err := r.conn.Read(p)
	r.reads, r.drained = r.reads+1, n < len(p)
	if r.clock.Since(r.last) > lull {
		r.reads = 0
	}
	r.last = r.clock.Now()
	return n, err
}
