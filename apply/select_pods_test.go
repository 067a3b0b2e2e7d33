package apply

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
)

func TestWhichPodsHaveBeenReplaced(t *testing.T) {
	type pod struct {
		owner, kind, index, policy, phase string
		created, ended                    int // in seconds
	}
	failed := pod{owner: "job", policy: "Never", phase: "Failed", ended: 20}
	for name, c := range map[string]struct {
		first, second pod
		replaced      bool
	}{
		"evicted":                     {first: pod{owner: "old-set", policy: "Always", phase: "Failed"}, replaced: true},
		"ended by its node's restart": {first: pod{owner: "old-set", policy: "Always", phase: "Succeeded"}, replaced: true},
		"evicted, with no controller": {first: pod{policy: "Always", phase: "Failed"}},
		"a Job's failed attempt":      {first: failed, second: pod{owner: "job", created: 30}, replaced: true},
		"one beside another":          {first: failed, second: pod{owner: "job", created: 10}},
		"a workflow's next step":      {first: pod{owner: "flow", kind: "Workflow", policy: "Never", phase: "Failed"}, second: pod{owner: "flow", created: 30}},
		"another Job's retry":         {first: failed, second: pod{owner: "other", created: 30}},
		"another index's retry":       {first: failed, second: pod{owner: "job", index: "1", created: 30}},
		"a Job's finished part":       {first: pod{owner: "job", policy: "Never", phase: "Succeeded", ended: 20}, second: pod{owner: "job", created: 30}},
	} {
		t.Run(name, func(t *testing.T) {
			var matches []*match
			for _, p := range []pod{c.first, c.second} {
				u := &unstructured.Unstructured{}
				require.NoError(t, yaml.Unmarshal(fmt.Appendf(nil, `
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2030-01-01T00:00:%02dZ"
  annotations: {batch.kubernetes.io/job-completion-index: %q}
  ownerReferences: [{apiVersion: batch/v1, kind: %s, uid: %q, controller: %t}]
spec: {restartPolicy: %q}
status: {phase: %q, containerStatuses: [{state: {terminated: {finishedAt: "2030-01-01T00:00:%02dZ"}}}]}`,
					p.created, p.index, cmp.Or(p.kind, "Job"), p.owner, p.owner != "", p.policy, p.phase, p.ended), &u.Object))
				matches = append(matches, &match{run: podRunOf(u)})
			}
			first := matches[0]
			require.Equal(t, c.replaced, withoutReplacedPods(matches)[0] != first)
		})
	}
}
