package budget

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyHeavyWorkTakesATurnAndGivesItBack(t *testing.T) {
	b := New(MaxSteps, nil)
	err := b.Run(func() error {
		b.Spend(lightSteps)
		assert.Empty(t, turns)
		b.Spend(1)
		b.Spend(1)
		assert.Len(t, turns, 1)
		b.Spend(MaxSteps)
		return nil
	})
	require.ErrorIs(t, err, ErrTooCostly)
	assert.Empty(t, turns)
}
