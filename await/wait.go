package await

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeawait/kubeawait/await/internal/object"
	"github.com/kubeawait/kubeawait/await/internal/watch"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/settings"
)

type operation int

const (
	creation operation = iota
	update
	deletion
	following // Client.For
	reading
	judging
)

// wait is the state of one call. It belongs to the caller's goroutine.
type wait struct {
	client   *Client
	op       operation
	call     *call
	ref      Ref
	awaiter  awaiters.Awaiter
	redactor secret.Redactor
	began    time.Time

	settings   settings.Values
	resource   kube.Resource
	definition map[string]string // the annotations of its CRD

	// live only ever moves forward from written.
	written, previous, live *unstructured.Unstructured
	found                   bool      // live is a real object, not just a name
	lost                    time.Time // when For saw its object deleted

	signals  signals
	object   *watch.Subscription
	gate     gateState
	related  relatedState
	timers   timers
	patience patience
	slow     bool

	probed, lastLook time.Time // when the reads before the deadline were asked for

	warnings []string
	reported *Progress
}

// newWait always returns a wait, so that an error can be reported with its object.
func newWait(c *Client, op operation, input runtime.Object, options []Option) (*wait, error) {
	w := &wait{client: c, op: op, call: newCall(c.defaults, options), began: c.clock.Now(), signals: newSignals()}
	w.redactor = w.call.redactor
	given, err := object.Unstructured(input, w.call.scheme)
	if err != nil {
		return w, err
	}
	w.written, w.ref, w.redactor = object.Copy(given), RefOf(given), w.call.redactorFor(given)
	w.live, w.found = w.written, op != following
	w.awaiter = c.registry.Lookup(w.ref.GroupVersionKind())
	if w.ref.Name == "" && op != judging {
		return w, errors.New("the object has no name: pass the API server's response to the write")
	}
	if !object.IsNil(w.call.previous) {
		previous, err := object.Unstructured(w.call.previous, w.call.scheme)
		if err != nil {
			return w, fmt.Errorf("the previous object: %w", err)
		}
		w.previous, w.call.previous = object.Copy(previous), nil
		w.redactor = w.redactor.And(secret.Of(previous))
	}
	return w, w.configure(w.written)
}

// adopt makes a live object stand in for the write.
func (w *wait) adopt(live *unstructured.Unstructured) error {
	unsettled := w.op == following || w.op == reading && w.written.GetResourceVersion() == ""
	settingsFrom := w.written
	w.written, w.found, w.redactor = object.Copy(live), true, w.call.redactorFor(live)
	w.live, w.timers, w.related.first = w.written, timers{}, nil
	if unsettled {
		settingsFrom = w.written
	}
	return w.configure(settingsFrom)
}

func (w *wait) hook() awaiters.Hook {
	switch w.op {
	case update:
		return w.awaiter.Update
	case deletion:
		return w.awaiter.Delete
	case reading, judging:
		return w.awaiter.Read
	}
	return w.awaiter.Creation
}

func (w *wait) skips() bool {
	switch w.op {
	case creation, following:
		return w.settings.SkipCreate
	case update:
		return w.settings.SkipUpdate
	case deletion:
		return w.settings.SkipDelete
	}
	return w.settings.SkipCreate && w.settings.SkipUpdate
}

func (w *wait) skipped() ending {
	v := awaiters.Verdict{State: awaiters.Ready, Message: "not awaited", Rule: "skip", Unconfirmed: true}
	switch w.op {
	case deletion:
		v.State = awaiters.Gone
	case following:
		v.Message = "exists"
	}
	return ending{verdict: v}
}

func (w *wait) deadline() time.Time { return w.began.Add(w.settings.Timeout) }

// warn adds a warning that stays for the rest of the wait.
func (w *wait) warn(warning string) {
	if !slices.Contains(w.warnings, warning) {
		w.warnings = append(w.warnings, warning)
	}
}

func (w *wait) release() {
	if w.object != nil {
		w.object.Close()
	}
	w.related.closeAll()
	w.leaveNeighbours()
}
