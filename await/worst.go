package await

import (
	"cmp"
	"errors"

	"github.com/kubeawait/kubeawait/internal/resources"
)

// WorstFirst orders the errors of several objects by how likely each is to be the root cause, for [slices.SortStableFunc]
// or [slices.MinFunc]. When many objects time out together, most have only been waiting for one broken container.
func WorstFirst(a, b error) int { return cmp.Compare(severityOf(a), severityOf(b)) }

type severity int

const (
	failed          severity = iota // in any other way than by not being ready in time
	brokenContainer                 // it crashes, or lacks its image or its configuration
	obstructed                      // by the scheduler, a quota or a volume
	stillStarting
	unexplained
	noError
)

func severityOf(err error) severity {
	var e *Error
	switch {
	case err == nil:
		return noError
	case !errors.Is(err, ErrTimeout) && !errors.Is(err, ErrNotReady):
		return failed
	case !errors.As(err, &e) || len(e.Causes) == 0:
		return unexplained
	case e.Causes[0].Reason == "Unhealthy" || resources.OnlyBusy(e.Causes[0].Reason):
		return stillStarting
	case e.Causes[0].Container != "":
		return brokenContainer
	}
	return obstructed
}
