package apply

import (
	"cmp"
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/apply/internal/batch"
	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/await"
)

// namespaceToCreate returns the Namespace that Options.CreateNamespace asks for, unless it exists or the inputs will write it.
func (c *Client) namespaceToCreate(ctx context.Context, inputs []core.Input, options Options) (*core.Input, error) {
	ref := await.Ref{APIVersion: "v1", Kind: core.Namespace.Kind, Name: cmp.Or(options.Namespace, metav1.NamespaceDefault)}
	if !options.CreateNamespace || slices.ContainsFunc(inputs, func(in core.Input) bool { return in.Ref == ref && !in.Hook.IsHook() }) {
		return nil, nil
	}
	in, err := c.kinds.Find(ctx, core.Reference(ref))
	if err == nil {
		in, err = c.reader.Read(ctx, in, true)
	}
	if err != nil || in.Live != nil {
		return nil, err
	}
	return &in, nil
}

// createNamespace creates that Namespace, or makes a dry run of it. It is no part of the release, as under Helm. A
// role that can neither see nor create it may still deploy into it.
func (d deploy) createNamespace(ctx context.Context) {
	if d.namespace == nil {
		return
	}
	in := *d.namespace
	err := d.client.writer.Create(ctx, in, d.options.DryRun)
	switch {
	case in.Unreadable && (err == nil || core.Forbidden.Has(err)):
	case err != nil:
		d.batch.Add(in.Ref).Record(batch.Failure(err))
	default:
		d.batch.Add(in.Ref).Record(batch.Outcome{Action: Created, Diff: d.options.diff(in, nil, in.Manifest)})
	}
}
