package await

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeawait/kubeawait/await/internal/tracker"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/settings"
)

// operation is all that differs between Creation, Update, Delete and For.
type operation struct {
	track tracker.Options
	// skips says whether the settings turn the wait off. Its verdict is then skipped.
	skips   func(settings.Values) bool
	skipped awaiters.Verdict
	// judge judges an object that exists, and gone says what it means if it does not.
	judge func(settings.Values, awaiters.Snapshot) outcome
	gone  func(message string) outcome

	// judgesResponse says that the write's response may be ready already.
	judgesResponse bool
	// onlyExplains is for a request that takes its course whatever we find. Related objects and trouble
	// then do no more than explain a delay.
	onlyExplains bool
	// awaitsDependents says that, once the object is gone, so must all be that it owned.
	awaitsDependents bool
	// ignoredAnnotations are the object's settings that do not apply.
	ignoredAnnotations []string
	// mayUnblockOthers says that the wait may cure the failures of others in its namespace.
	mayUnblockOthers bool
}

// await runs one blocking call.
func (c *Client) await(ctx context.Context, input runtime.Object, options []Option, operationFor func(request) operation) (Result, error) {
	defer c.source.Hub.Use()()
	var w *wait
	var err error
	c.deep(func() { w, err = c.newWait(input, options, operationFor) })
	if err != nil {
		return w.reporter.refuse(err, w.request.given)
	}
	return w.run(ctx)
}

func skipped(state awaiters.State, message string) awaiters.Verdict {
	return awaiters.Verdict{State: state, Message: message, Rule: "skip", Unconfirmed: true}
}
