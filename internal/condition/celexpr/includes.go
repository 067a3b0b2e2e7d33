package celexpr

import (
	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// includesFunction compares a part of the spec with the copy that a controller keeps of it.
var includesFunction = cel.Function("includes", cel.MemberOverload("includes", []*cel.Type{cel.DynType, cel.DynType}, cel.BoolType,
	cel.BinaryBinding(func(whole, part ref.Val) ref.Val { return types.Bool(includes(whole, part)) })))

// includes reports whether whole has every value of part, at any depth. A missing value counts as an empty one, as in Go's JSON.
func includes(whole, part ref.Val) bool {
	switch part := part.(type) {
	case traits.Mapper:
		for keys := part.Iterator(); keys.HasNext() == types.True; {
			key, found := keys.Next(), ref.Val(types.NullValue)
			if fields, ok := whole.(traits.Mapper); ok && fields.Contains(key) == types.True {
				found = fields.Get(key)
			}
			if !includes(found, part.Get(key)) {
				return false
			}
		}
		return true
	case traits.Lister:
		items, ok := whole.(traits.Lister)
		if !ok || items.Size() != part.Size() {
			return isEmpty(whole) && isEmpty(part)
		}
		for i := types.Int(0); i != part.Size(); i++ {
			if !includes(items.Get(i), part.Get(i)) {
				return false
			}
		}
		return true
	}
	return whole.Equal(part) == types.True || isEmpty(whole) && isEmpty(part)
}

func isEmpty(value ref.Val) bool {
	zeroer, ok := value.(traits.Zeroer)
	return ok && zeroer.IsZeroValue()
}
