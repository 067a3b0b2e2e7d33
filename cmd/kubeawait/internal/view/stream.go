package view

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"syscall"
	"time"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/attempt"
)

// lastChance is how long a write may take once the time for output is up. It is enough for a reader that keeps up.
const lastChance = 200 * time.Millisecond

var errStalled = &apply.Error{Reason: await.ErrTimeout, Message: "standard output was not read in time"}

// Print writes a text. It waits for a slow reader until timeUp is closed, and then abandons the write.
func Print(w io.Writer, text string, c clock.Clock, timeUp <-chan struct{}) error {
	if text == "" {
		return nil
	}
	write := attempt.Start(func() (int, error) { return io.WriteString(w, text) }) // it cannot be cancelled
	if !inTime(write.Done(), c, timeUp) {
		return errStalled
	}
	return write.Err
}

// inTime waits until done is closed, and returns false if it gives up.
func inTime(done <-chan struct{}, c clock.Clock, timeUp <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-timeUp:
	}
	timer := c.NewTimer(lastChance)
	defer timer.Stop()
	select {
	case <-done:
		return true
	case <-timer.Chan():
		return false
	}
}

// printResult writes to standard output. A reader that has left, as head does, wanted no more, so that is no error.
func (v *View) printResult(text string) error {
	err := Print(v.Stdout, text, v.Clock, v.StdoutTimeUp)
	if err == nil || isClosedPipe(err) {
		return nil
	}
	return fmt.Errorf("writing the results: %w", err)
}

func sameFile(a, b io.Writer) bool {
	describe := func(w io.Writer) (info os.FileInfo) {
		if file, ok := w.(*os.File); ok {
			info, _ = file.Stat() // nil is the same as no file
		}
		return info
	}
	return os.SameFile(describe(a), describe(b))
}

func isClosedPipe(err error) bool {
	const brokenPipe, pipeBeingClosed = syscall.Errno(109), syscall.Errno(232) // on Windows
	return errors.Is(err, syscall.EPIPE) || runtime.GOOS == "windows" && (errors.Is(err, brokenPipe) || errors.Is(err, pipeBeingClosed))
}
