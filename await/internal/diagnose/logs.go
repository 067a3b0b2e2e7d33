package diagnose

import (
	"context"
	"io"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/resources"
)

const (
	// logBudget is the most bytes of log that one failure reads.
	logBudget = 64 << 10
	maxLogs   = 2
	// A line that the budget cut is kept only if it is this long. It will then be cut
	// again far ahead of its end, where half a secret could escape redaction.
	longLine = 4 << 10
)

// OpenLog opens a container's log. It must give up when ctx ends.
type OpenLog func(ctx context.Context, namespace, pod string, options *corev1.PodLogOptions) (io.ReadCloser, error)

// logReader reads the logs of one failure, within one budget.
type logReader struct {
	open   OpenLog
	budget int64
	asked  int
}

// of returns the end of the log that explains a cause, for the first few causes that have one.
// A log that is forbidden, slow or gone is left out.
func (r *logReader) of(ctx context.Context, namespace string, c awaiters.Cause, lines int) []string {
	hasLog := c.Pod != "" && c.Container != "" && (c.ExitCode != nil || c.Reason == "Unhealthy" || c.Reason == resources.ReasonRunning)
	if r.open == nil || r.asked == maxLogs || !hasLog {
		return c.Log
	}
	r.asked++
	log := r.tail(ctx, namespace, c, c.PreviousRun, lines)
	if len(log) == 0 && c.ExitCode != nil { // it may have restarted since we looked
		return r.tail(ctx, namespace, c, !c.PreviousRun, lines)
	}
	return log
}

// tail returns the last lines. The server's byte limit keeps the start of what was
// asked for, so if that cut off the end, it asks for fewer lines.
func (r *logReader) tail(ctx context.Context, namespace string, c awaiters.Cause, previous bool, lines int) []string {
	var best []string
	for ; lines > 0 && r.budget > 2*longLine; lines = min(lines-1, max(lines/4, 1)) {
		got, whole := r.read(ctx, namespace, c, previous, lines)
		if len(got) > 0 {
			best = got
		}
		if whole {
			break
		}
	}
	return best
}

func (r *logReader) read(ctx context.Context, namespace string, c awaiters.Cause, previous bool, count int) (lines []string, whole bool) {
	tail, limit := int64(count), r.budget/2
	log, err := r.open(ctx, namespace, c.Pod, &corev1.PodLogOptions{Container: c.Container, Previous: previous, TailLines: &tail, LimitBytes: &limit})
	if err != nil {
		return nil, true
	}
	defer func() { _ = log.Close() }()
	data, err := io.ReadAll(io.LimitReader(log, limit))
	r.budget -= int64(len(data))
	content := strings.TrimRight(string(data), "\r\n")
	if content == "" || strings.HasPrefix(content, "unable to retrieve container logs for ") {
		return nil, true
	}
	lines = strings.Split(content, "\n")
	cut := int64(len(data)) == limit
	if (cut || err != nil) && len(lines[len(lines)-1]) < longLine {
		lines = lines[:len(lines)-1]
	}
	return lines[max(len(lines)-count, 0):], !cut
}
