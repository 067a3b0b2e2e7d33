package apply

import (
	"context"
	"slices"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/plan"
	"github.com/kubeawait/kubeawait/apply/internal/release"
	"github.com/kubeawait/kubeawait/internal/hooks"
)

// These say why a hook is skipped, after its annotation.
const (
	hooksOff    = ", and hooks are turned off"
	objectsGone = ", and the objects are gone or going already"
)

// chooseHooks marks as Skipped the hooks that this apply does not run. With no release, it may be an install or an upgrade.
func chooseHooks(inputs []core.Input, run *release.Run, noHooks bool) ([]core.Input, plan.Events) {
	events, detail := plan.Events{Pre: []hooks.Event{hooks.PreInstall, hooks.PreUpgrade}, Post: []hooks.Event{hooks.PostInstall, hooks.PostUpgrade}}, ""
	switch {
	case noHooks:
		events, detail = plan.Events{}, hooksOff
	case run == nil:
	case run.Installs():
		events, detail = plan.Events{Pre: []hooks.Event{hooks.PreInstall}, Post: []hooks.Event{hooks.PostInstall}}, ", and this is an install"
	default:
		events, detail = plan.Events{Pre: []hooks.Event{hooks.PreUpgrade}, Post: []hooks.Event{hooks.PostUpgrade}}, ", and this is an upgrade"
	}
	chosen := slices.Clone(inputs)
	for i, in := range inputs {
		if in.Hook.ForDeploy() && !in.Hook.RunsAt(events.Pre...) && !in.Hook.RunsAt(events.Post...) {
			chosen[i] = in.Skip(detail)
		}
	}
	return chosen, events
}

// skipFinishedHooks marks as Skipped the hooks that say nothing about what is deployed: those that are gone, and the Jobs
// and Pods that the last apply saw succeed. A hook that the last apply did not finish is never skipped.
func (c *Client) skipFinishedHooks(ctx context.Context, inputs []core.Input) ([]core.Input, error) {
	chosen, _ := core.Partition(core.Active(inputs), func(i int) bool { return inputs[i].Hook.IsHook() })
	inputs, err := c.reader.ReadAll(ctx, inputs, chosen, false)
	for _, i := range chosen {
		switch in := inputs[i]; {
		case in.Outcome == core.Pending, in.Outcome == core.Failed:
			inputs[i].Expires = false
		case in.Outcome == core.Succeeded && (in.Live == nil || in.RunsToAnEnd()):
			inputs[i] = in.Skip(", and has finished")
		case in.Live == nil || in.Live.GetDeletionTimestamp() != nil:
			inputs[i] = in.Skip(", and does not exist now")
		}
	}
	return inputs, err
}
