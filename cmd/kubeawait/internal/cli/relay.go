package cli

import (
	"io"
	"os"
	"time"

	"github.com/kubeawait/kubeawait/clock"
)

// relayLimit is how long the relay may go on at exit. It is reached only if a plugin still runs, or nobody reads.
const relayLimit = 100 * time.Millisecond

// Relay returns a pipe whose contents are copied to stderr, for credential plugins to inherit. If they had
// the real stream, one that hangs would keep it open after the command's exit, and whoever reads
// it to its end would wait too. And one that writes to a closed stream would die. Call flush before the exit.
func Relay(stderr io.Writer, c clock.Clock) (pipe *os.File, flush func(), err error) {
	reader, pipe, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer reader.Close()
		// As a plain Writer, a file is locked only during a write, and not while the kernel waits for more to splice.
		_, _ = io.Copy(struct{ io.Writer }{stderr}, reader)
		_, _ = io.Copy(io.Discard, reader)
	}()
	return pipe, func() {
		_ = pipe.Close()
		timer := c.NewTimer(relayLimit)
		defer timer.Stop()
		select {
		case <-done:
		case <-timer.Chan():
		}
	}, nil
}
