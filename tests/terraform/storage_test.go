package terraform

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLargerDiskReplacesAStatefulSetOnlyOnRequest(t *testing.T) {
	s := newStack(t, "claims")
	s.applies()
	uid := s.cluster.uid(statefulSets)

	s.set("size", "2Gi").fails(inPlace, "cannot change spec.volumeClaimTemplates", "patch pvc data-app-0", "--cascade=orphan", "-replace")
	assert.Equal(t, uid, s.cluster.uid(statefulSets))
	s.set("size", "1Gi").plansNothing()

	s.set("size", "2Gi").startApply("-replace=kubeawait_object.app").ends(0, "1 added, 0 changed, 1 destroyed")
	assert.Contains(t, s.cluster.field(statefulSets, "spec.volumeClaimTemplates"), "storage:2Gi")
}
