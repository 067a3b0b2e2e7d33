package awaiters

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/status"
)

// partitionOf returns how many of a StatefulSet's or DaemonSet's pods need no update: under OnDelete, all.
// Raising that number is how these kinds are paused. If someone does so after the
// write, the written number still applies, and halted is set.
func partitionOf(s Snapshot, pods int32) (partition int32, halted bool) {
	of := func(set *unstructured.Unstructured) int32 {
		strategy := status.Field(set.Object, "spec", "updateStrategy")
		if status.Field(strategy, "type") == "OnDelete" {
			return pods
		}
		partition, _ := status.Number(status.Field(strategy, "rollingUpdate", "partition"))
		return int32(min(partition, int64(pods)))
	}
	written, live := of(s.Written), of(s.Live)
	if s.Settings.FollowWrites {
		return live, false
	}
	return min(written, live), live > written
}

// explainStrategy says why the update strategy leaves pods outdated.
func explainStrategy(v Verdict, outdated int32, onDelete, halted bool) Verdict {
	if halted && v.State != Ready {
		v.Message += "; held back by someone else's change to updateStrategy"
	}
	if onDelete && outdated > 0 {
		return v.Warning("%s outdated: under updateStrategy OnDelete a pod is updated only when you delete it", podCount(outdated))
	}
	return v
}
