package view

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/kubeawait/kubeawait/internal/text"
)

const (
	// heartbeat is the longest time without output. CI systems and people take a longer one for a hang.
	heartbeat = 30 * time.Second
	// namesInHeartbeat is how many objects a heartbeat line names.
	namesInHeartbeat = 3
)

// runPlain writes lines as they are queued, until the view is closed.
func (v *View) runPlain() {
	silence := v.Clock.NewTimer(heartbeat)
	defer silence.Stop()
	for {
		select {
		case <-v.stop:
			_ = writeLines(v.Stderr, v.take())
			return
		case <-v.wake:
		case <-silence.Chan():
			v.queueHeartbeat()
		}
		silence.Reset(heartbeat)
		_ = writeLines(v.Stderr, v.take()) // lost progress changes no verdict
	}
}

func (v *View) queueHeartbeat() {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.Quiet {
		return
	}
	var open []string
	for _, r := range v.rows {
		if !r.finished {
			open = append(open, r.name)
		}
	}
	line := "still at work"
	switch {
	case v.note != "":
		line = "still " + v.note
	case len(open) > 0:
		line = "still waiting for " + text.List(open, namesInHeartbeat)
	}
	v.queue(stamp(v.Clock.Since(v.began)) + line)
}

func stamp(elapsed time.Duration) string { return "[" + minutes(elapsed) + "] " }

// minutes returns "1:05".
func minutes(d time.Duration) string {
	return fmt.Sprintf("%d:%02d", int(d.Minutes()), int(d.Seconds())%60)
}

func writeLines(w io.Writer, lines []string) error {
	if len(lines) == 0 {
		return nil
	}
	_, err := io.WriteString(w, textOf(lines))
	return err
}

func textOf(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}
