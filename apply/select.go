package apply

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/writer"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/retry"
)

// Kind is a kind that the cluster serves.
type Kind struct {
	schema.GroupVersionKind
	Namespaced bool
	// Category is set if [Client.ResolveKinds] found the kind through a category. A selection then
	// returns a pod or a ReplicaSet that a built-in workload controls as that workload, and
	// leaves out the Jobs of a CronJob that it returns.
	Category string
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
	found, err := c.findByName(ctx, name)
	switch {
	case err != nil:
		return Kind{}, err
	case found.Kind == nil:
		return Kind{}, invalid("%q is a category of kinds, which takes a selector and no name", name)
	}
	return kindOf(*found.Kind, ""), nil
}

// ResolveKinds is [Client.Resolve] for several names. Each may also be a category of kinds, such as all, or one that CRDs declare.
func (c *Client) ResolveKinds(ctx context.Context, names ...string) ([]Kind, error) {
	var kinds []Kind
	for _, name := range names {
		found, err := c.findByName(ctx, name)
		if err != nil {
			return nil, err
		}
		if found.Category == nil {
			kinds = append(kinds, kindOf(*found.Kind, ""))
		}
		for _, resource := range found.Category {
			kinds = append(kinds, kindOf(resource, strings.ToLower(name)))
		}
	}
	return kinds, nil
}

func (c *Client) findByName(ctx context.Context, name string) (writer.Meaning, error) {
	if name == "" || name[0] == '.' {
		return writer.Meaning{}, invalid("%q is not a kind, such as deployment or deployments.apps", name)
	}
	return c.kinds.FindByName(ctx, name)
}

func kindOf(resource kube.Resource, category string) Kind {
	return Kind{GroupVersionKind: resource.GroupVersion().WithKind(resource.Kind), Namespaced: resource.Namespaced, Category: category}
}

// SelectOptions adjusts [Client.Select].
type SelectOptions struct {
	// Namespace is where to look, unless AllNamespaces is set. Empty means "default".
	Namespace     string
	AllNamespaces bool
	// Labels is a label selector. Empty matches everything.
	Labels string
	// Wait waits until something matches, or ends with [await.ErrTimeout]. It leaves
	// out what is being deleted, as the old pods are just after a rollout, and pods that have ended and been replaced.
	Wait bool
}

// Select lists the objects of a kind. [await.Ref.Object] makes them fit for
// [Client.Wait], [Client.Status] and [Client.Delete].
func (c *Client) Select(ctx context.Context, kind Kind, options SelectOptions) ([]await.Ref, error) {
	return c.SelectKinds(ctx, []Kind{kind}, options)
}

// SelectKinds is [Client.Select] for several kinds, of which one match is enough to end a wait. It returns each object once.
func (c *Client) SelectKinds(ctx context.Context, kinds []Kind, options SelectOptions) ([]await.Ref, error) {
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
	ctx, cancel := withRetryDeadline(ctx, c.waiter.Clock())
	defer cancel()
	for tries := 1; ; tries++ {
		all, err := c.selectOnce(ctx, kinds, places, options)
		switch {
		case tries > 1 && core.Interrupted.Has(err):
			return nil, unmatched(ctx, kinds, places, options.Labels)
		case err != nil || len(all) > 0 || !options.Wait:
			return all, err
		}
		if clock.Sleep(ctx, c.waiter.Clock(), min(retry.Delay(tries, nil), time.Second)) != nil {
			return nil, unmatched(ctx, kinds, places, options.Labels)
		}
	}
}

// selectOnce lists each kind in its place, which has the same index.
func (c *Client) selectOnce(ctx context.Context, kinds []Kind, places []core.Input, options SelectOptions) (refs []await.Ref, _ error) {
	matches := make([][]*match, len(kinds))
	err := core.Each(core.Active(places), func(i int) error {
		return c.reader.Select(ctx, places[i], options.Labels, func(object *unstructured.Unstructured) {
			m := matchOf(kinds[i].Ref(object.GetNamespace(), object.GetName()), object)
			if options.Wait && kinds[i].Category == "" {
				m.run = podRunOf(object)
			}
			matches[i] = append(matches[i], &m)
		})
	})
	if err != nil {
		return nil, err
	}
	workloads := workloads{client: c, known: map[types.UID]*match{}}
	for _, m := range slices.Concat(matches...) {
		workloads.known[m.uid] = m
	}
	seen := map[core.Key]bool{}
	for i, kind := range kinds {
		for _, m := range withoutReplacedPods(matches[i]) {
			if kind.Category != "" {
				m, err = workloads.of(ctx, m)
			}
			if err != nil {
				return nil, err
			}
			if m != nil && !seen[core.KeyOf(m.ref)] && (!options.Wait || !m.deleting) {
				refs, seen[core.KeyOf(m.ref)] = append(refs, m.ref), true
			}
		}
	}
	return refs, nil
}

// unmatched is the error of a wait for a match whose context is over.
func unmatched(ctx context.Context, kinds []Kind, places []core.Input, selector string) error {
	var names []string
	where := ""
	for i, in := range places {
		name := in.Ref.Kind
		if category := kinds[i].Category; category != "" {
			name = "object of the category " + category
		}
		names = append(names, name)
		if in.Ref.Namespace != "" {
			where = " in namespace " + in.Ref.Namespace
		}
	}
	e := core.ContextError(ctx)
	e.Message += fmt.Sprintf(" while no %s matched %q%s", strings.Join(slices.Compact(names), " or "), selector, where)
	return e
}
