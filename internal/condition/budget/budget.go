// Package budget limits the work of evaluating a user's expression. It counts steps and not time, so that a verdict
// does not depend on the machine.
package budget

import (
	"errors"
	"runtime"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// MaxSteps bounds the work of one check. A step is about what it takes to visit one value, or to apply one operator.
const MaxSteps = 5_000_000

const (
	// BytesPerStep is how much of a string one step reads.
	BytesPerStep = 16
	// StepsPerField is the cost of visiting one entry of a map.
	StepsPerField = 6
	// levelsPerStep makes deep values dearer, which bounds the stack of a walk.
	levelsPerStep = 16
)

// lightSteps is what an evaluation may spend before it needs a turn.
const lightSteps = 50_000

// turns limits the heavy evaluations that run at once. Hundreds of them would add up their
// memory, and keep every other goroutine from the processors, also those that watch a deadline.
var turns = make(chan struct{}, max(1, runtime.GOMAXPROCS(0)/2))

// ErrTooCostly ends an evaluation that has spent its budget.
var ErrTooCostly = errors.New("it is too costly for this object; narrow it, or nest fewer loops or filters")

// Budget counts the work of one check. Whatever can take long or allocate much is paid for before it is done.
type Budget struct {
	left     int
	patterns map[string]pattern
	spent    int
	hasTurn  bool
	timeUp   <-chan struct{}
	gaveUp   bool
}

// New returns a budget of so many steps. Once timeUp is closed, heavy work gives up if it would have to wait for its turn. timeUp may be nil.
func New(steps int, timeUp <-chan struct{}) *Budget { return &Budget{left: steps, timeUp: timeUp} }

// GaveUp reports whether the work ended for lack of time, and not of steps.
func (b *Budget) GaveUp() bool { return b.gaveUp }

// Run returns ErrTooCostly if work overspends.
func (b *Budget) Run(work func() error) (err error) {
	defer func() {
		if b.hasTurn {
			b.hasTurn = false
			<-turns
		}
		if b.left < 0 {
			_ = recover() // that of Spend, unless cel-go has caught it already
			err = ErrTooCostly
		}
	}()
	return work()
}

// Spend must be called within Run. It panics, since the libraries have no other way to stop an evaluation.
func (b *Budget) Spend(steps int) {
	b.left, b.spent = b.left-steps, b.spent+steps
	if b.left < 0 {
		panic(ErrTooCostly)
	}
	if b.spent > lightSteps && !b.hasTurn {
		b.takeTurn()
	}
}

func (b *Budget) takeTurn() {
	select {
	case turns <- struct{}{}: // a free turn is taken even if the time is up
	default:
		select {
		case turns <- struct{}{}:
		case <-b.timeUp:
			b.left, b.gaveUp = -1, true
			panic(ErrTooCostly)
		}
	}
	b.hasTurn = true
}

// SpendEach is Spend for a product, which may be too large for an int.
func (b *Budget) SpendEach(count, steps int) {
	b.Spend(int(min(int64(count)*int64(steps), MaxSteps+1)))
}

// ReadText pays for a pass over a string. Any other value is free.
func (b *Budget) ReadText(value any) {
	switch v := value.(type) {
	case string:
		b.Spend(len(v) / BytesPerStep)
	case types.String:
		b.Spend(len(v) / BytesPerStep)
	case types.Bytes:
		b.Spend(len(v) / BytesPerStep)
	}
}

// ReadAll pays for a pass over all of a value, of JSON or of CEL.
func (b *Budget) ReadAll(value any) { b.readAt(value, 0) }

// ReadSlowly is ReadAll for work that takes as long as several passes.
func (b *Budget) ReadSlowly(value any, passes int) {
	before := b.left
	b.ReadAll(value)
	b.SpendEach(before-b.left, passes-1)
}

func (b *Budget) readAt(value any, depth int) {
	b.Spend(1 + depth/levelsPerStep)
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			b.readAt(item, depth+1)
		}
	case map[string]any:
		b.SpendEach(len(v)+1, StepsPerField)
		for key, item := range v {
			b.Spend(len(key) / BytesPerStep)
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
		b.ReadText(value)
	}
}

func (b *Budget) readCollection(collection ref.Val, items traits.Iterable, depth int) {
	switch native := collection.Value().(type) {
	case []any, map[string]any: // a part of the object, which is quicker to walk as it is
		b.readAt(native, depth)
		return
	}
	fields, isMap := collection.(traits.Mapper)
	b.Spend(StepsPerField)
	for next := items.Iterator(); next.HasNext() == types.True; {
		item := next.Next()
		b.readAt(item, depth+1)
		if isMap {
			b.Spend(StepsPerField)
			b.readAt(fields.Get(item), depth+1)
		}
	}
}
