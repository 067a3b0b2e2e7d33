package kube

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/kubeawait/kubeawait/clock"
)

// Within limits the time of a call to the API server. One that runs out of time gives a
// transient error, unlike the end of ctx.
func Within(ctx context.Context, c clock.Clock, limit time.Duration, call func(context.Context) error) error {
	limited, cancel := clock.WithTimeout(ctx, c, limit)
	defer cancel()
	err := call(limited)
	if err != nil && limited.Err() != nil && ctx.Err() == nil {
		return fmt.Errorf("no answer in %s: %w", limit, os.ErrDeadlineExceeded)
	}
	return err
}
