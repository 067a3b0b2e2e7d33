package condition

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/condition/budget"
)

type countedCostly struct {
	Condition
	checks int
}

func (c *countedCostly) Check(*unstructured.Unstructured, Options) Outcome {
	c.checks++
	return tooCostly(budget.New(0, nil), "it")
}

func TestACostlyCheckIsMadeOnceForEachVersion(t *testing.T) {
	counted := &countedCostly{}
	c := &remembering{Condition: counted}
	for _, step := range []struct {
		metadata string
		checks   int
	}{
		{`uid: a, resourceVersion: "1"`, 1}, {`uid: b, resourceVersion: "1"`, 2}, {`uid: a, resourceVersion: "1"`, 2},
		{`uid: a, resourceVersion: "2"`, 3}, {`name: unsaved`, 4}, {`name: unsaved`, 5},
	} {
		assert.True(t, c.Check(object(t, "metadata: {"+step.metadata+"}"), Options{Generation: 1}).TooCostly)
		assert.Equal(t, step.checks, counted.checks, step.metadata)
	}
}
