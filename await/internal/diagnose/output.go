package diagnose

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/client-go/dynamic"

	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/secret"
)

// concurrentFailures is how many failures may read logs and Secrets at one time.
const concurrentFailures = 16

// Output reads what the containers behind a failure printed. It is safe for concurrent use.
type Output struct {
	client dynamic.Interface
	clock  clock.Clock
	open   OpenLog
	slots  chan struct{}
}

// NewOutput returns an Output for one cluster. Without open, it reads no logs.
func NewOutput(client dynamic.Interface, c clock.Clock, open OpenLog) Output {
	return Output{client, c, open, make(chan struct{}, concurrentFailures)}
}

// Add returns the causes with the last lines of their containers' logs and termination messages. In all that a cause quotes of
// a container it hides the pod's secrets, and those of known. If the pod's cannot be read, it drops
// the quotes, with a warning.
func (o Output) Add(ctx context.Context, causes []awaiters.Cause, s awaiters.Snapshot, lines int, known secret.Redactor) (_ []awaiters.Cause, warnings []string) {
	if !slices.ContainsFunc(causes, func(c awaiters.Cause) bool { return c.Pod != "" }) {
		return causes, nil
	}
	select {
	case o.slots <- struct{}{}:
		defer func() { <-o.slots }()
	case <-ctx.Done():
		return WithoutOutput(causes), nil
	}
	secrets := newPodSecrets(o.client, o.clock, s)
	logs := logReader{open: o.open, budget: logBudget}
	causes = slices.Clone(causes)
	for i := range causes {
		c := &causes[i]
		if pod := podIn(s, c.Pod); pod != nil {
			c.Log = logs.of(ctx, pod.Namespace, *c, lines)
			c.TerminationMessage = terminationMessage(pod, *c, lines)
		} else {
			c.Log = logs.of(ctx, s.Live.GetNamespace(), *c, lines)
		}
		if !quotesContainer(*c) {
			continue
		}
		hidden, err := secrets.of(ctx, c.Pod)
		if err != nil {
			c.Log, c.TerminationMessage, c.Detail = nil, nil, ""
			warnings = append(warnings, fmt.Sprintf("the output of pod %s is not shown, since the secrets in it could not be hidden: %v", c.Pod, err))
			continue
		}
		hidden = hidden.And(known) // in one pass, since one secret may hold another
		c.Log, c.TerminationMessage, c.Detail = hidden.Lines(c.Log), hidden.Lines(c.TerminationMessage), hidden.Line(c.Detail)
	}
	return causes, warnings
}
