package view

import (
	"strings"
	"testing"
	"testing/synctest"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/apply"
)

// paused is read once it is resumed.
type paused struct {
	output
	resume chan struct{}
}

func (p *paused) Write(text []byte) (int, error) {
	<-p.resume
	return p.output.Write(text)
}

func TestUnreadProgressIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stderr := &paused{resume: make(chan struct{})}
		v := Open(Config{Stdout: &output{}, Stderr: stderr, Clock: clockwork.NewFakeClock()})
		v.Note("first")
		synctest.Wait()
		size := maxQueued/8 - len(stamp(0))
		v.mu.Lock()
		for range 10 {
			v.queueProgress(strings.Repeat("x", size))
		}
		v.mu.Unlock()
		v.Warn("kept")
		close(stderr.resume)
		require.NoError(t, v.Close(apply.Report{}, nil))

		text := stderr.next()
		assert.Equal(t, 8*size, strings.Count(text, "x"))
		_, end, _ := strings.Cut(text, "x\nwarning: ")
		assert.Equal(t, "kept\nwarning: 2 lines of progress were left out, since standard error was not read\n", end)
	})
}
