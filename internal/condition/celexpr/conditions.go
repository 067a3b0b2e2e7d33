package celexpr

import (
	"errors"
	"maps"
	"reflect"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/kubeawait/kubeawait/internal/condition/budget"
	"github.com/kubeawait/kubeawait/internal/status"
)

const conditionsVariable = "conditions"

var conditionsType = types.NewObjectType(conditionsVariable, traits.IndexerType, traits.FieldTesterType)

// conditionsByType is the CEL variable conditions. Unlike a map it has every key: a condition that is
// absent, or describes an earlier generation, has an empty status, reason and message.
type conditionsByType struct {
	all        status.List
	generation int64
	budget     *budget.Budget
}

func (c conditionsByType) Get(key ref.Val) ref.Val {
	fields := map[string]any{}
	found, _ := c.find(key)
	if found.Stale(c.generation) {
		found = status.Condition{}
	}
	c.budget.SpendEach(len(found.Fields)+4, budget.StepsPerField/2)
	maps.Copy(fields, found.Fields)
	fields["type"], fields["status"], fields["reason"], fields["message"] = found.Type, found.Status, found.Reason, found.Message
	return types.DefaultTypeAdapter.NativeToValue(fields)
}

func (c conditionsByType) IsSet(key ref.Val) ref.Val {
	_, found := c.find(key)
	return types.Bool(found)
}

func (c conditionsByType) find(key ref.Val) (status.Condition, bool) {
	name, _ := key.(types.String)
	conditionType := string(name)
	c.budget.SpendEach(len(c.all), 1+len(name)/budget.BytesPerStep)
	return c.all.Find(conditionType)
}

var errNotAValue = errors.New("conditions must be followed by a type, as in conditions.Ready")

func (conditionsByType) ConvertToNative(reflect.Type) (any, error) { return nil, errNotAValue }
func (conditionsByType) ConvertToType(ref.Type) ref.Val            { return types.WrapErr(errNotAValue) }
func (conditionsByType) Equal(ref.Val) ref.Val                     { return types.False }
func (conditionsByType) Type() ref.Type                            { return conditionsType }
func (c conditionsByType) Value() any                              { return c.all }
