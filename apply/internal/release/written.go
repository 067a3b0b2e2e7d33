package release

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/release/inventory"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/retry"
)

// AwaitWrites returns the objects that the last apply listed, once that has ended its writes. Until then the
// objects may be those of the apply before, and perfectly healthy. It polls, since the writes take seconds.
func (r *Release) AwaitWrites(ctx context.Context) ([]core.Input, []Expectation, error) {
	for tries := 1; ; tries++ {
		inv, err := r.load(ctx)
		switch {
		case tries > 1 && core.Interrupted.Has(err):
			return nil, nil, r.stillWriting(ctx)
		case err != nil:
			return nil, nil, err
		case inv == nil || inv.Deleted():
			return nil, nil, &core.Error{Reason: core.ErrOutdated, Message: r.whyAbsent(inv)}
		}
		entries, now := slices.DeleteFunc(inv.Entries, func(entry inventory.Entry) bool { return entry.Retired }), r.cluster.Now()
		if !slices.ContainsFunc(entries, func(entry inventory.Entry) bool { return entry.AwaitsWrite(now) }) {
			return r.expectWritten(ctx, entries)
		}
		if clock.Sleep(ctx, r.cluster.Clock, min(retry.Delay(tries, nil), time.Second)) != nil {
			return nil, nil, r.stillWriting(ctx)
		}
	}
}

func (r *Release) expectWritten(ctx context.Context, entries []inventory.Entry) ([]core.Input, []Expectation, error) {
	inputs, err := r.find(ctx, entries)
	expected := make([]Expectation, len(inputs))
	for i := range inputs {
		inputs[i] = fromEntry(inputs[i], entries[i])
		expected[i] = Expectation{FromInventory: true, release: r, entry: entries[i]}
	}
	return inputs, expected, err
}

func (r *Release) stillWriting(ctx context.Context) error {
	e := core.ContextError(ctx)
	e.Message += " while an apply of the release " + r.name + " had not ended its writes; if it was killed, apply again"
	return e
}

// WhyNotWritten says why a live object does not hold the last apply's write, if it does not. Unlike
// [Expectation.WhyOutdated], it lets a Secret change afterwards. The object may be nil.
func (e Expectation) WhyNotWritten(live *unstructured.Unstructured) string {
	switch {
	case unfinishedHook(fromEntry(core.Input{}, e.entry)):
		return whyHookUnfinished
	case live == nil, e.entry.Hook != "":
	case annotations.Get(live, annotations.Hash) != e.entry.Hash:
		return "it is not what the last apply listed: that apply did not write it, or something has written it since"
	case e.entry.Secret && e.entry.ResourceVersion == "":
		return "the last apply did not record its write"
	}
	return ""
}
