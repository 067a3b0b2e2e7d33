// Package view shows a command's progress on standard error, as a live table on a
// terminal and as plain lines elsewhere, and then its results on standard output.
package view

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/clock"
)

// maxQueued bounds the bytes of progress that wait for a reader.
const maxQueued = 8 << 20

// Mode is what kind of work is shown.
type Mode int

const (
	// Changes writes to the cluster, and waits.
	Changes Mode = iota
	// Waits only waits.
	Waits
	// Status judges without waiting, so it has no progress.
	Status
	// DryRun changes nothing, and has no progress either.
	DryRun
	// Diff is a dry run that shows the changes themselves.
	Diff
	// List shows releases, and no objects.
	List
)

// Config says where and how to show things.
type Config struct {
	Stdout, Stderr io.Writer
	Clock          clock.Clock
	Mode           Mode
	// JSON prints the results as one line of JSON per object.
	JSON bool
	// Quiet leaves out progress, but not warnings.
	Quiet bool
	// Verbose shows progress as a line for each change, also on a terminal.
	Verbose bool
	// StdoutTimeUp and StderrTimeUp are closed when there is no more time to wait for a reader. They may be nil.
	StdoutTimeUp, StderrTimeUp <-chan struct{}
}

// View is safe for concurrent use. Only Close waits for output to be written, so a
// slow terminal or a full pipe delays no wait.
type View struct {
	Config
	began time.Time

	wake, stop, stopped chan struct{}

	mu    sync.Mutex
	log   progressLog // nil unless progress is shown as plain lines
	rows  []row
	lines []string // yet to be written
	// queued is the size of lines, and dropped the number that did not fit.
	queued, dropped int
	note            string
	warned          map[string]bool

	waits atomic.Int32
}

// Open starts a view, which must be closed.
func Open(config Config) *View {
	v := &View{
		Config: config, began: config.Clock.Now(), warned: map[string]bool{},
		wake: make(chan struct{}, 1), stop: make(chan struct{}), stopped: make(chan struct{}),
	}
	run := func() { v.runPlain(v.log.firstSilence()) }
	switch {
	case config.Quiet || config.Mode != Changes && config.Mode != Waits:
		run = func() { v.runPlain(heartbeat) }
	case config.Verbose:
		v.log = verboseLog{}
	case isTerminal(config.Stderr):
		run = func() { v.runLive(newScreen(config.Stderr)) }
	default:
		v.log = newBriefLog()
	}
	go func() {
		defer close(v.stopped)
		run()
	}()
	return v
}

// Update takes an object's latest state.
func (v *View) Update(item apply.Item) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for len(v.rows) <= item.Index {
		v.rows = append(v.rows, row{})
	}
	before, now := v.rows[item.Index], rowOf(item)
	now.began, now.changed = before.began, v.Clock.Since(v.began)
	if !before.started {
		now.began = now.changed
	}
	v.rows[item.Index], v.note = now, ""
	if now.waiting && !before.waiting {
		v.waits.Add(1)
	} else if before.waiting && !now.waiting {
		v.waits.Add(-1)
	}
	v.warnOf(item)
	if v.log != nil {
		v.queueProgress(v.log.changed(before, now)...)
	}
}

// Waits returns how many objects are being awaited.
func (v *View) Waits() int { return int(v.waits.Load()) }

// Note says what is being waited for while there is no object to show.
func (v *View) Note(note string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.note = clean(note)
	if v.log != nil {
		v.queueProgress(v.note)
	}
}

// HandleWarningHeader shows a warning of the API server, once.
func (v *View) HandleWarningHeader(code int, _, message string) {
	const persistent = 299 // the only code that the API server uses
	if code == persistent && message != "" {
		v.Warn(message)
	}
}

// Warn shows a warning that concerns no one object, once.
func (v *View) Warn(message string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.warn(message)
}

// Close ends the progress, and prints the results and then the failures. It returns
// an error, which it has printed too, if the results could not be written.
func (v *View) Close(report apply.Report, outcome error) error {
	v.mu.Lock()
	if v.log != nil {
		v.queueProgress(v.log.flush()...)
	}
	for _, item := range report.Items {
		v.warnOf(item)
	}
	v.mu.Unlock()
	close(v.stop)
	resultsDue := (<-chan struct{})(v.stop) // the results wait for the progress only if they would mix with it
	if sameFile(v.Stdout, v.Stderr) {
		resultsDue = v.StderrTimeUp
	}
	inTime(v.stopped, v.Clock, resultsDue)
	err := v.printResult(v.results(report.Items, outcome))
	if inTime(v.stopped, v.Clock, v.StderrTimeUp) {
		_ = Print(v.Stderr, textOf(v.lastWords(report.Items, outcome, err)), v.Clock, v.StderrTimeUp) // there is nowhere left to say so
	}
	return err
}

// warnOf needs v.mu, as do warn, queueProgress and queue.
func (v *View) warnOf(item apply.Item) {
	for _, warning := range item.Result.Warnings {
		v.warn(item.Ref.String() + ": " + warning)
	}
}

func (v *View) warn(message string) {
	if !v.warned[message] {
		v.warned[message] = true
		v.queue("warning: " + clean(message))
	}
}

// queueProgress adds the time to each line, and leaves it out if the reader is too far behind. The results repeat each object's last state.
func (v *View) queueProgress(lines ...string) {
	for _, line := range lines {
		line = stamp(v.Clock.Since(v.began)) + line
		if v.queued+len(line) > maxQueued {
			v.dropped++
		} else {
			v.queue(line)
		}
	}
}

func (v *View) queue(line string) {
	v.lines, v.queued = append(v.lines, line), v.queued+len(line)
	select {
	case v.wake <- struct{}{}:
	default:
	}
}

// take returns the queued lines, and forgets them.
func (v *View) take() []string {
	v.mu.Lock()
	defer v.mu.Unlock()
	lines := v.lines
	if v.dropped > 0 {
		lines = append(lines, fmt.Sprintf("warning: %d lines of progress were left out, since standard error was not read", v.dropped))
	}
	v.lines, v.queued, v.dropped = nil, 0, 0
	return lines
}
