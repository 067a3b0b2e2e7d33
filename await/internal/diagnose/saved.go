package diagnose

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/kubeawait/kubeawait/awaiters"
)

const (
	// After the first few reads of a wait, they are this far apart. A large Job may have a crash every second.
	promptReads  = 8
	readInterval = 30 * time.Second
	// restarted stands between the logs of two runs.
	restarted = "[restarted]"
)

// Saved keeps the output of containers that may be gone before the wait ends, as a Job's pod is at its
// deadline. It belongs to one wait. The zero value has saved nothing.
type Saved struct {
	reads   int
	asked   string // identifies the troubles of the last read
	askedAt time.Time
	done    chan struct{} // closed when that read has ended
	cancel  context.CancelFunc
	// causes are redacted, and belong to the read until it has ended.
	causes []awaiters.Cause
}

// Update starts read in the background if a trouble asks for that, and no read is under way.
func (sv *Saved) Update(ctx context.Context, troubles []awaiters.Trouble, now time.Time, read func(context.Context, []awaiters.Trouble) []awaiters.Cause) {
	troubles = slices.DeleteFunc(slices.Clone(troubles), func(t awaiters.Trouble) bool { return !t.SaveLog })
	if len(troubles) == 0 || sv.reading() || sv.reads >= promptReads && now.Sub(sv.askedAt) < readInterval {
		return
	}
	asked := fmt.Sprint(troubles[0].Key, troubles[0].Ended, troubles[len(troubles)-1].Key)
	if asked == sv.asked {
		return
	}
	done := make(chan struct{})
	sv.reads, sv.asked, sv.askedAt, sv.done = sv.reads+1, asked, now, done
	ctx, cancel := context.WithCancel(ctx)
	sv.cancel = cancel
	go func() {
		defer close(done)
		defer cancel()
		if causes := read(ctx, troubles); len(sv.causes) == 0 || slices.ContainsFunc(causes, quotesContainer) {
			sv.causes = causes
		}
	}()
}

func (sv *Saved) reading() bool {
	select {
	case <-sv.done:
		return false
	default:
		return sv.done != nil
	}
}

// Stop ends the read that is under way, and blocks until it has.
func (sv *Saved) Stop() {
	if sv.done != nil {
		sv.cancel()
		<-sv.done
	}
}

// Restore gives the causes the output that could no longer be read, as far as so many lines allow.
// If they name no pod, the saved causes of pods that are gone come first.
func (sv *Saved) Restore(ctx context.Context, causes []awaiters.Cause, s awaiters.Snapshot, lines int) []awaiters.Cause {
	if sv.reading() {
		select {
		case <-sv.done:
		case <-ctx.Done():
			return causes
		}
	}
	if !slices.ContainsFunc(causes, func(c awaiters.Cause) bool { return c.Pod != "" }) {
		var ofGonePods []awaiters.Cause
		for _, saved := range sv.causes {
			if pod := podIn(s, saved.Pod); pod == nil || pod.DeletionTimestamp != nil {
				saved.Try = ""
				ofGonePods = append(ofGonePods, saved)
			}
		}
		return append(ofGonePods, causes...)
	}
	causes = slices.Clone(causes)
	for _, saved := range sv.causes {
		if i := slices.IndexFunc(causes, func(c awaiters.Cause) bool { return c.Pod == saved.Pod && c.Container == saved.Container }); i >= 0 {
			causes[i] = withSavedOutput(causes[i], saved, lines)
		}
	}
	return causes
}

func withSavedOutput(c, saved awaiters.Cause, lines int) awaiters.Cause {
	ofEarlierRun := saved.ExitCode != nil && saved.Summary != c.Summary // which counts the runs
	c.Detail = cmp.Or(c.Detail, saved.Detail)
	switch {
	case !hasOutput(c):
		c.Log, c.TerminationMessage = saved.Log, saved.TerminationMessage
	case ofEarlierRun && len(saved.Log) > 0 && !slices.Equal(saved.Log, c.Log) && len(saved.Log)+len(c.Log) < lines:
		c.Log = slices.Concat(saved.Log, []string{restarted}, c.Log)
	}
	return c
}
