package apply

import (
	"context"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/writer"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/managed"
	"github.com/kubeawait/kubeawait/internal/shell"
)

// takeover says what is left to do after an apply has written over other tools' objects.
type takeover struct {
	client  *Client
	options Options
}

// newTakeover takes the inputs once they have been read, and before any is written.
func (c *Client) newTakeover(_ []core.Input, options Options) *takeover {
	return &takeover{client: c, options: options}
}

// warnings is called after each successful write, or in a dry run after each answer. Calls may overlap.
func (t *takeover) warnings(_ context.Context, in core.Input, applied writer.Applied) []string {
	borrowed := annotations.Get(applied.Object, annotations.Borrowed) != "" // then the suggested command would remove its owner's fields
	if borrowed || !managed.OwnsAnything(applied.Object, "kubectl-client-side-apply") {
		return nil
	}
	const warning = "kubectl apply also owns fields in it, and they stay even if the manifest drops them"
	namespace := ""
	if in.Ref.Namespace == t.options.Namespace { // else the manifest names its own, and kubectl refuses another
		namespace = in.Ref.Namespace
	}
	command := shell.Kubectl(namespace, "apply", nil, "--server-side", "--field-manager", in.Manager(t.options.FieldManager), "-f", "FILE")
	command = shell.Connection(t.client.waiter.Connection()).Direct(command)
	if command == "" {
		return []string{warning}
	}
	return []string{warning + "; to hand them over, run once: " + command}
}
