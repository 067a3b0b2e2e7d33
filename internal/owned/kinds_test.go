package owned

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

func TestTheClosestGroupsAreSearchedForDependents(t *testing.T) {
	version := func(group string) schema.GroupVersion { return schema.GroupVersion{Group: group, Version: "v1"} }
	served := []schema.GroupVersion{version("apps"), version("other.io"), version("gcp.cloud.io"), version("s3.aws.cloud.io"), version("aws.cloud.io")}
	assert.Equal(t, []schema.GroupVersion{served[4], served[3], served[2]}, kindred(served, "aws.cloud.io"))
	for i := range 100 {
		served = append(served, version(fmt.Sprintf("g%d.cloud.io", i)))
	}
	found := kindred(served, "g99.cloud.io")
	assert.Len(t, found, maxKindredVersions)
	assert.Equal(t, version("g99.cloud.io"), found[0])
}
