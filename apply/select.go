package apply

import (
	"context"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/retry"
)

// Kind is a kind that the cluster serves.
type Kind struct {
	schema.GroupVersionKind
	Namespaced bool
}

// Ref returns the reference to an object of the kind.
func (k Kind) Ref(namespace, name string) await.Ref {
	if !k.Namespaced {
		namespace = ""
	}
	return await.Ref{APIVersion: k.GroupVersion().String(), Kind: k.Kind, Namespace: namespace, Name: name}
}

// Resolve finds a kind by any name that kubectl takes: deploy, deployments,
// deployment.apps, Deployment.v1.apps. An unknown one is waited for, for 15 s.
func (c *Client) Resolve(ctx context.Context, name string) (Kind, error) {
	if name == "" || name[0] == '.' {
		return Kind{}, invalid("%q is not a kind, such as deployment or deployments.apps", name)
	}
	resource, err := c.kinds.FindByName(ctx, name)
	return Kind{GroupVersionKind: resource.GroupVersion().WithKind(resource.Kind), Namespaced: resource.Namespaced}, err
}

// SelectOptions adjusts [Client.Select].
type SelectOptions struct {
	// Namespace is where to look, unless AllNamespaces is set. Empty means "default".
	Namespace     string
	AllNamespaces bool
	// Labels is a label selector. Empty matches everything.
	Labels string
	// Wait waits until something matches, or ends with [await.ErrTimeout]. It leaves
	// out what is being deleted, as the old pods are just after a rollout.
	Wait bool
}

// Select lists the objects of a kind. [await.Ref.Object] makes them fit for
// [Client.Wait], [Client.Status] and [Client.Delete].
func (c *Client) Select(ctx context.Context, kind Kind, options SelectOptions) ([]await.Ref, error) {
	return c.selectAll(ctx, []Kind{kind}, options)
}

// selectAll is Select for several kinds, of which one match is enough to end a wait.
func (c *Client) selectAll(ctx context.Context, kinds []Kind, options SelectOptions) ([]await.Ref, error) {
	if _, err := labels.Parse(options.Labels); err != nil {
		return nil, invalid("the selector %q is not like app=web,tier!=db: %v", options.Labels, err)
	}
	places := make([]core.Input, len(kinds))
	for i, kind := range kinds {
		in, err := core.Parse(kind.Ref(options.Namespace, "*").Object(), "")
		if err == nil {
			in, err = c.kinds.WaitFor(ctx, in)
		}
		if err != nil {
			return nil, err
		}
		if options.AllNamespaces {
			in = in.WithoutNamespace()
		}
		places[i] = in
	}
	if _, hasDeadline := ctx.Deadline(); !hasDeadline {
		var cancel context.CancelFunc
		ctx, cancel = clock.WithTimeout(ctx, c.waiter.Clock(), core.MaxRetryTime)
		defer cancel()
	}
	for tries := 1; ; tries++ {
		var all []await.Ref
		for i, in := range places {
			err := c.reader.Select(ctx, in, options.Labels, func(match *unstructured.Unstructured) {
				if !options.Wait || match.GetDeletionTimestamp() == nil {
					all = append(all, kinds[i].Ref(match.GetNamespace(), match.GetName()))
				}
			})
			switch {
			case tries > 1 && core.Interrupted.Has(err):
				return nil, unmatched(ctx, places, options.Labels)
			case err != nil:
				return nil, err
			}
		}
		if len(all) > 0 || !options.Wait {
			return all, nil
		}
		if clock.Sleep(ctx, c.waiter.Clock(), min(retry.Delay(tries, nil), time.Second)) != nil {
			return nil, unmatched(ctx, places, options.Labels)
		}
	}
}

// unmatched is the error of a wait for a match whose context is over.
func unmatched(ctx context.Context, places []core.Input, selector string) error {
	var kinds []string
	where := ""
	for _, in := range places {
		kinds = append(kinds, in.Ref.Kind)
		if in.Ref.Namespace != "" {
			where = " in namespace " + in.Ref.Namespace
		}
	}
	e := core.ContextError(ctx)
	e.Message += fmt.Sprintf(" while no %s matched %q%s", strings.Join(kinds, " or "), selector, where)
	return e
}
