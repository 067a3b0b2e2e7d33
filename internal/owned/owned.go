// Package owned lists what custom resources own, before and after their deletion.
package owned

import (
	"context"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/flight"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/owners"
)

const (
	// graphLifetime is how long the lists for one object's dependents also serve other objects.
	graphLifetime = 2 * time.Second
	// graphGap is the least time between two calls for a current graph of one scope that each make lists.
	graphGap = 500 * time.Millisecond
	// lineageLifetime is how long after a deletion its wait may begin.
	lineageLifetime = 10 * time.Minute
)

// Scope says where the dependents of a custom resource are looked for.
type Scope struct {
	// Group and Namespace are the resource's own. That of a cluster-wide one is empty, and stands for all.
	Group, Namespace string
}

// Finder finds what custom resources own. Concurrent calls share their lists, so that the cost
// follows the size of the namespace, and not that times the number of objects. It is safe for concurrent use.
type Finder struct {
	cluster *kube.Cluster
	clock   clock.Clock

	rounds flight.Group[Scope, *round]
	begun  atomic.Int64 // the number of rounds
	// Each entry of these removes itself.
	recent   sync.Map // Scope to *round
	lineages sync.Map // types.UID to *owners.Lineage
}

// round is one list of each kind.
type round struct {
	graph  owners.Graph
	number int64
	// next is the earliest time for the round after it.
	next time.Time
}

// NewFinder returns a Finder, without I/O.
func NewFinder(cluster *kube.Cluster, c clock.Clock) *Finder {
	return &Finder{cluster: cluster, clock: c}
}

// Recent returns a graph that may be a few seconds old.
func (f *Finder) Recent(ctx context.Context, scope Scope) (owners.Graph, error) {
	last := f.last(scope)
	if last.number > 0 {
		return last.graph, nil
	}
	return f.after(ctx, scope, 0, 0)
}

// Current returns a graph whose lists all began after the call did.
func (f *Finder) Current(ctx context.Context, scope Scope) (owners.Graph, error) {
	return f.after(ctx, scope, f.begun.Load(), graphGap)
}

func (f *Finder) last(scope Scope) round {
	stored, found := f.recent.Load(scope)
	if !found {
		return round{}
	}
	return *stored.(*round)
}

// after returns the graph of a round with a higher number.
func (f *Finder) after(ctx context.Context, scope Scope, number int64, gap time.Duration) (owners.Graph, error) {
	for {
		r, err := f.rounds.Do(ctx, scope, func() (_ *round, err error) {
			if err := clock.Sleep(ctx, f.clock, f.clock.Until(f.last(scope).next)); err != nil {
				return nil, err
			}
			r := &round{number: f.begun.Add(1), next: f.clock.Now().Add(gap)}
			r.graph, err = f.list(ctx, scope)
			if err == nil {
				f.recent.Store(scope, r)
				f.clock.AfterFunc(graphLifetime, func() { f.recent.CompareAndDelete(scope, r) })
			}
			return r, err
		})
		if err != nil {
			return owners.Graph{}, err
		}
		if r.number > number {
			return r.graph, nil
		}
	}
}

// Remember notes what an object owns just before it is deleted, for the wait that follows.
func (f *Finder) Remember(owner types.UID, dependents []owners.Object) {
	lineage, _ := f.Lineage(owner)
	for _, o := range dependents {
		lineage[o.UID] = true
	}
	f.lineages.Store(owner, &lineage)
	f.clock.AfterFunc(lineageLifetime, func() { f.lineages.CompareAndDelete(owner, &lineage) })
}

// Lineage returns the owner and what has been remembered of it, which the caller may modify. It also reports whether
// [Finder.Remember] was called for that owner.
func (f *Finder) Lineage(owner types.UID) (_ owners.Lineage, remembered bool) {
	stored, found := f.lineages.Load(owner)
	if !found {
		return owners.Lineage{owner: true}, false
	}
	return maps.Clone(*stored.(*owners.Lineage)), true
}

// list reads the metadata of all that may be a dependent in the scope.
func (f *Finder) list(ctx context.Context, scope Scope) (owners.Graph, error) {
	kinds := f.kindsIn(ctx, scope)
	found, errs := make([][]owners.Object, len(kinds)), make([]error, len(kinds))
	inParallel(len(kinds), func(i int) { found[i], errs[i] = f.listKind(ctx, kinds[i], scope.Namespace) })
	if ctx.Err() != nil {
		return owners.Graph{}, context.Cause(ctx)
	}
	var objects []owners.Object
	var listed []schema.GroupKind
	var hidden []schema.GroupVersionResource
	for i, err := range errs {
		switch {
		case err == nil:
			objects = append(objects, found[i]...)
			listed = append(listed, schema.GroupKind{Group: kinds[i].Group, Kind: kinds[i].Kind})
		case isHidden(kinds[i], err):
			hidden = append(hidden, kinds[i].GroupVersionResource)
		default:
			return owners.Graph{}, err
		}
	}
	graph := owners.NewGraph(objects, hidden)
	graph.Listed = listed
	return graph, nil
}

// inParallel calls do for 0 to n-1, a few at a time.
func inParallel(n int, do func(int)) {
	var calls sync.WaitGroup
	slots := make(chan struct{}, 8)
	for i := range n {
		slots <- struct{}{}
		calls.Go(func() {
			do(i)
			<-slots
		})
	}
	calls.Wait()
}
