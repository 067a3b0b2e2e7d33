package timers

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/settings"
)

func TestTroubleIsTimedWithoutABreak(t *testing.T) {
	at := func(second int64) time.Time { return time.Unix(second, 0) }
	troubled := awaiters.Verdict{State: awaiters.Progressing, Troubles: []awaiters.Trouble{{Key: "crash", Fatal: true, After: 20 * time.Second}}}
	var timers Timers
	for _, step := range []struct {
		why     string
		second  int64
		verdict awaiters.Verdict
		due     int
		next    time.Time
	}{
		{"it starts", 100, troubled, 0, at(120)},
		{"it is no longer reported", 110, awaiters.Verdict{State: awaiters.Progressing}, 0, time.Time{}},
		{"it starts again", 115, troubled, 0, at(135)},
		{"a stale status is no break", 120, awaiters.Verdict{State: awaiters.Unobserved}, 0, time.Time{}},
		{"it goes on", 134, troubled, 0, at(135)},
		{"it has lasted", 135, troubled, 1, time.Time{}},
	} {
		due, next := timers.Track(step.verdict, settings.Values{}, at(step.second))
		require.Len(t, due, step.due, step.why)
		require.Equal(t, step.next, next, step.why)
	}
}
