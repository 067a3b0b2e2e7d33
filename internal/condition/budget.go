package condition

import (
	"errors"
	"runtime"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// maxSteps bounds the work of one check. A step is about what it takes to visit one value, or to apply one operator.
const maxSteps = 5_000_000

const (
	bytesPerStep  = 16
	stepsPerField = 6
	// levelsPerStep makes deep values dearer, which bounds the stack of a walk.
	levelsPerStep = 16
)

// lightSteps is what an evaluation may spend before it needs a turn.
const lightSteps = 50_000

// turns limits the heavy evaluations that run at once. Hundreds of them would add up their
// memory, and keep every other goroutine from the processors, also those that watch a deadline.
var turns = make(chan struct{}, max(1, runtime.GOMAXPROCS(0)/2))

var errTooCostly = errors.New("it is too costly for this object; narrow it, or nest fewer loops or filters")

// budget counts the work of one check. Whatever can take long or allocate much is paid for before it is done.
type budget struct {
	left     int
	patterns map[string]pattern
	spent    int
	hasTurn  bool
	timeUp   <-chan struct{}
	gaveUp   bool
}

// run returns errTooCostly if work overspends.
func (b *budget) run(work func() error) (err error) {
	defer func() {
		if b.hasTurn {
			b.hasTurn = false
			<-turns
		}
		if b.left < 0 {
			_ = recover() // that of spend, unless cel-go has caught it already
			err = errTooCostly
		}
	}()
	return work()
}

// spend must be called within run. It panics, since the libraries have no other way to stop an evaluation.
func (b *budget) spend(steps int) {
	b.left, b.spent = b.left-steps, b.spent+steps
	if b.left < 0 {
		panic(errTooCostly)
	}
	if b.spent > lightSteps && !b.hasTurn {
		b.takeTurn()
	}
}

func (b *budget) takeTurn() {
	select {
	case turns <- struct{}{}: // a free turn is taken even if the time is up
	default:
		select {
		case turns <- struct{}{}:
		case <-b.timeUp:
			b.left, b.gaveUp = -1, true
			panic(errTooCostly)
		}
	}
	b.hasTurn = true
}

// spendEach is spend for a product, which may be too large for an int.
func (b *budget) spendEach(count, steps int) {
	b.spend(int(min(int64(count)*int64(steps), maxSteps+1)))
}

// readText pays for a pass over a string. Any other value is free.
func (b *budget) readText(value any) {
	switch v := value.(type) {
	case string:
		b.spend(len(v) / bytesPerStep)
	case types.String:
		b.spend(len(v) / bytesPerStep)
	case types.Bytes:
		b.spend(len(v) / bytesPerStep)
	}
}

// readAll pays for a pass over all of a value, of JSON or of CEL.
func (b *budget) readAll(value any) { b.readAt(value, 0) }

// readSlowly is readAll for work that takes as long as several passes.
func (b *budget) readSlowly(value any, passes int) {
	before := b.left
	b.readAll(value)
	b.spendEach(before-b.left, passes-1)
}

func (b *budget) readAt(value any, depth int) {
	b.spend(1 + depth/levelsPerStep)
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			b.readAt(item, depth+1)
		}
	case map[string]any:
		b.spendEach(len(v)+1, stepsPerField)
		for key, item := range v {
			b.spend(len(key) / bytesPerStep)
			b.readAt(item, depth+1)
		}
	case *types.Optional:
		if v.HasValue() {
			b.readAt(v.GetValue(), depth+1)
		}
	case traits.Lister:
		b.readCollection(v, v, depth)
	case traits.Mapper:
		b.readCollection(v, v, depth)
	default:
		b.readText(value)
	}
}

func (b *budget) readCollection(collection ref.Val, items traits.Iterable, depth int) {
	switch native := collection.Value().(type) {
	case []any, map[string]any: // a part of the object, which is quicker to walk as it is
		b.readAt(native, depth)
		return
	}
	fields, isMap := collection.(traits.Mapper)
	b.spend(stepsPerField)
	for next := items.Iterator(); next.HasNext() == types.True; {
		item := next.Next()
		b.readAt(item, depth+1)
		if isMap {
			b.spend(stepsPerField)
			b.readAt(fields.Get(item), depth+1)
		}
	}
}
