package apply

import (
	"context"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/retry"
)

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
		return nil, invalid(await.Ref{}, "the selector %q is not like app=web,tier!=db: %v", options.Labels, err)
	}
	places := make([]*target, len(kinds))
	for i, kind := range kinds {
		t, err := newTarget(kind.Ref(options.Namespace, "*").Object(), "")
		if err != nil {
			return nil, err
		}
		if err := c.resolve(ctx, t, kindPatience); err != nil {
			return nil, err
		}
		if places[i] = t; options.AllNamespaces {
			t.setClusterWide()
		}
	}
	if _, bounded := ctx.Deadline(); !bounded {
		var cancel context.CancelFunc
		ctx, cancel = clock.WithTimeout(ctx, c.clock, longPatience)
		defer cancel()
	}
	for tries := 1; ; tries++ {
		var all []await.Ref
		for i, t := range places {
			err := c.list(ctx, listing{resource: t.resource, namespace: t.ref.Namespace, selector: options.Labels}, transient, func(match *unstructured.Unstructured) {
				if !options.Wait || match.GetDeletionTimestamp() == nil {
					all = append(all, kinds[i].Ref(match.GetNamespace(), match.GetName()))
				}
			})
			switch {
			case err != nil && tries > 1 && ctx.Err() != nil && cutShort(err):
				return nil, unmatched(ctx, places, options.Labels)
			case err != nil:
				return nil, c.explain(ctx, t, err)
			}
		}
		if len(all) > 0 || !options.Wait {
			return all, nil
		}
		if clock.Sleep(ctx, c.clock, min(retry.Delay(tries, nil), time.Second)) != nil {
			return nil, unmatched(ctx, places, options.Labels)
		}
	}
}

// unmatched is the error of a wait for a match whose context is over.
func unmatched(ctx context.Context, places []*target, selector string) error {
	var kinds []string
	where := ""
	for _, t := range places {
		if kinds = append(kinds, t.ref.Kind); t.ref.Namespace != "" {
			where = " in namespace " + t.ref.Namespace
		}
	}
	e := ended(ctx)
	e.Message += fmt.Sprintf(" while no %s matched %q%s", strings.Join(kinds, " or "), selector, where)
	return e
}
