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

// progressLog chooses the lines of progress that are printed where there is no live view.
type progressLog interface {
	// changed returns what to say of a change to one object.
	changed(before, now row) []string
	// firstSilence is how long nothing is printed before the first call of silent. Later ones come after a heartbeat.
	firstSilence() time.Duration
	// silent returns what to say about the unfinished objects, once nothing has been printed for a while.
	silent(unfinished []row) []string
	// flush returns the lines that have been held back.
	flush() []string
}

// verboseLog has a line for each change.
type verboseLog struct{}

func (verboseLog) changed(before, now row) []string {
	if now.state == unfinished || now.text() == before.text() || !now.started && now.message == "" {
		return nil
	}
	return []string{now.text()}
}

func (verboseLog) firstSilence() time.Duration      { return heartbeat }
func (verboseLog) silent(unfinished []row) []string { return []string{stillWaiting(unfinished)} }
func (verboseLog) flush() []string                  { return nil }

func stillWaiting(rows []row) string {
	if len(rows) == 0 {
		return "still at work"
	}
	return "still waiting for " + text.List(names(rows), namesInHeartbeat)
}

// runPlain writes lines as they are queued, until the view is closed.
func (v *View) runPlain(pause time.Duration) {
	silence := v.Clock.NewTimer(pause)
	defer silence.Stop()
	for {
		select {
		case <-v.stop:
			_ = writeLines(v.Stderr, v.take())
			return
		case <-v.wake:
		case <-silence.Chan():
			v.breakSilence()
			pause = heartbeat
		}
		silence.Reset(pause)
		_ = writeLines(v.Stderr, v.take()) // lost progress changes no verdict
	}
}

func (v *View) breakSilence() {
	v.mu.Lock()
	defer v.mu.Unlock()
	switch {
	case v.log == nil:
	case v.note != "":
		v.queueProgress("still " + v.note)
	default:
		v.queueProgress(v.log.silent(filter(v.rows, func(r row) bool { return !r.finished }))...)
	}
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
