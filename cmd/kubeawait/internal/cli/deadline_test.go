package cli

import (
	"bytes"
	"context"
	"io"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/clock"
)

// slowReader takes each write after a delay.
type slowReader struct {
	ctx   context.Context
	delay time.Duration
	text  bytes.Buffer
}

func (r *slowReader) Write(p []byte) (int, error) {
	if r.delay > 0 {
		if err := clock.Sleep(r.ctx, clock.Real(), r.delay); err != nil {
			return 0, err
		}
	}
	return r.text.Write(p)
}

// warned is ready, with a warning.
var warned = widget(`{conditions: [{type: Ready, status: "True"}]}`)

const statusWithWarning = "kubeawait status --local -f - --set fail-when=status.conditions>1 "

func TestSlowReaders(t *testing.T) {
	const never = 1000 * time.Hour
	for name, c := range map[string]struct {
		flags                          string
		stdout, stderr, interrupt, due time.Duration
		status                         int
	}{
		"stalled stderr":             {flags: "--timeout 1m", stderr: never, due: time.Minute},
		"stalled stdout":             {flags: "--timeout 1m", stdout: never, due: time.Minute, status: exitTimeout},
		"both stalled":               {flags: "--timeout 1m", stdout: never, stderr: never, due: time.Minute, status: exitTimeout},
		"slow, but in time":          {flags: "--timeout 1m", stdout: 50 * time.Second, stderr: 50 * time.Second, due: 50 * time.Second},
		"the setting timeout":        {flags: "--set timeout=1m", stdout: never, stderr: never, due: time.Minute, status: exitTimeout},
		"stalled stderr, no timeout": {stderr: never, due: 10 * time.Minute},
		"a pager, no timeout":        {stdout: time.Hour, due: time.Hour},
		"Ctrl-C":                     {stdout: never, stderr: never, interrupt: time.Minute, due: time.Minute, status: exitInterrupted},
		"bad usage":                  {flags: "--nope", stdout: never, stderr: never, status: exitUsage},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, interrupt := context.WithCancel(t.Context())
				defer interrupt()
				if c.interrupt > 0 {
					time.AfterFunc(c.interrupt, interrupt)
				}
				stdout, stderr := &slowReader{ctx: t.Context(), delay: c.stdout}, &slowReader{ctx: t.Context(), delay: c.stderr}
				began := time.Now()
				status := Run(ctx, strings.Fields(statusWithWarning+c.flags), Host{Stdin: strings.NewReader(warned), Stdout: stdout, Stderr: stderr, Clock: clock.Real()})

				assert.Equal(t, c.status, status)
				assert.WithinRange(t, time.Now(), began.Add(c.due), began.Add(c.due+5*time.Second))
				assert.Equal(t, c.stdout != never, strings.Contains(stdout.text.String(), "1 ready"))
				assert.Equal(t, c.stderr != never, strings.Contains(stderr.text.String(), "warning"))
			})
		})
	}
}

func TestClosedStreamsLeaveTheStatus(t *testing.T) {
	reader, closed, err := os.Pipe()
	require.NoError(t, err)
	defer closed.Close()
	require.NoError(t, reader.Close())
	for input, want := range map[string]int{warned: 0, widget("{observedGeneration: 1}"): exitFailed} {
		host := Host{Stdin: strings.NewReader(input), Stdout: closed, Stderr: closed, Clock: clockwork.NewFakeClock()}
		assert.Equal(t, want, Run(t.Context(), strings.Fields(statusWithWarning), host))
	}
}

func TestWorkThatOutlastsTheDeadlineIsAbandoned(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, interrupt := context.WithTimeout(t.Context(), time.Minute)
		interrupt() // which does not hurry it
		began := time.Now()
		_, err := workUntilDeadline(ctx, clock.Real(), func() (apply.Report, error) {
			<-t.Context().Done()
			return apply.Report{}, nil
		})
		assert.EqualValues(t, exitTimeout, statusOf(err))
		assert.Equal(t, time.Minute+workGrace, time.Since(began))
	})
}

func TestRelay(t *testing.T) {
	reader, stderr := io.Pipe()
	plugin, flush, err := Relay(stderr, clockwork.NewFakeClock())
	require.NoError(t, err)
	defer flush()

	const prompt = "Enter the code: "
	_, err = plugin.WriteString(prompt)
	require.NoError(t, err)
	shown, err := io.ReadAll(io.LimitReader(reader, int64(len(prompt))))
	require.NoError(t, err)
	assert.Equal(t, prompt, string(shown))

	require.NoError(t, reader.Close())
	_, err = plugin.Write(make([]byte, 1<<20))
	assert.NoError(t, err, "a closed stream is not the plugin's trouble")
}
