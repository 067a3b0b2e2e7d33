package kube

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

// Dependents finds what custom resources own. Concurrent calls share their lists, so that the cost
// follows the size of the namespace, and not that times the number of objects. It is safe for concurrent use.
type Dependents struct {
	cluster *Cluster
	clock   clock.Clock
}

// dependentsMemory is what all Dependents of a Cluster share. Each entry removes itself.
type dependentsMemory struct {
	looks    flight.Group[Scope, *look]
	begun    atomic.Int64 // the number of looks
	recent   sync.Map     // Scope to *look
	lineages sync.Map     // types.UID to *owners.Lineage
}

// look is one round of lists.
type look struct {
	graph  owners.Graph
	number int64
	// next is the earliest time for the look after it.
	next time.Time
}

// Dependents returns the finder for the cluster.
func (c *Cluster) Dependents(clock clock.Clock) Dependents { return Dependents{c, clock} }

// Recent returns a graph that may be a few seconds old.
func (d Dependents) Recent(ctx context.Context, scope Scope) (owners.Graph, error) {
	last := d.last(scope)
	if last.number > 0 {
		return last.graph, nil
	}
	return d.after(ctx, scope, 0, 0)
}

// Current returns a graph whose lists all began after the call did.
func (d Dependents) Current(ctx context.Context, scope Scope) (owners.Graph, error) {
	return d.after(ctx, scope, d.cluster.dependents.begun.Load(), graphGap)
}

func (d Dependents) last(scope Scope) look {
	stored, found := d.cluster.dependents.recent.Load(scope)
	if !found {
		return look{}
	}
	return *stored.(*look)
}

// after returns the graph of a look with a higher number.
func (d Dependents) after(ctx context.Context, scope Scope, number int64, gap time.Duration) (owners.Graph, error) {
	memory := &d.cluster.dependents
	for {
		l, err := memory.looks.Do(ctx, scope, func() (_ *look, err error) {
			if err := clock.Sleep(ctx, d.clock, d.clock.Until(d.last(scope).next)); err != nil {
				return nil, err
			}
			l := &look{number: memory.begun.Add(1), next: d.clock.Now().Add(gap)}
			l.graph, err = d.list(ctx, scope)
			if err == nil {
				memory.recent.Store(scope, l)
				d.clock.AfterFunc(graphLifetime, func() { memory.recent.CompareAndDelete(scope, l) })
			}
			return l, err
		})
		if err != nil {
			return owners.Graph{}, err
		}
		if l.number > number {
			return l.graph, nil
		}
	}
}

// Remember notes what an object owns just before it is deleted, for the wait that follows.
func (d Dependents) Remember(owner types.UID, dependents []owners.Object) {
	if len(dependents) == 0 {
		return
	}
	lineages, lineage := &d.cluster.dependents.lineages, d.Lineage(owner)
	for _, o := range dependents {
		lineage[o.UID] = true
	}
	lineages.Store(owner, &lineage)
	d.clock.AfterFunc(lineageLifetime, func() { lineages.CompareAndDelete(owner, &lineage) })
}

// Lineage returns the owner and what has been remembered of it. The caller may modify that.
func (d Dependents) Lineage(owner types.UID) owners.Lineage {
	stored, found := d.cluster.dependents.lineages.Load(owner)
	if !found {
		return owners.Lineage{owner: true}
	}
	return maps.Clone(*stored.(*owners.Lineage))
}

// list reads the metadata of all that may be a dependent in the scope.
func (d Dependents) list(ctx context.Context, scope Scope) (owners.Graph, error) {
	kinds := d.kindsIn(ctx, scope)
	found, errs := make([][]owners.Object, len(kinds)), make([]error, len(kinds))
	inParallel(len(kinds), func(i int) { found[i], errs[i] = d.listKind(ctx, kinds[i], scope.Namespace) })
	if ctx.Err() != nil {
		return owners.Graph{}, context.Cause(ctx)
	}
	var objects []owners.Object
	var hidden []schema.GroupVersionResource
	for i, err := range errs {
		switch {
		case err == nil:
			objects = append(objects, found[i]...)
		case isHidden(kinds[i], err):
			hidden = append(hidden, kinds[i].GroupVersionResource)
		default:
			return owners.Graph{}, err
		}
	}
	return owners.NewGraph(objects, hidden), nil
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
