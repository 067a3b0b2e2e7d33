package awaiters

import (
	"maps"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/internal/condition"
	"github.com/kubeawait/kubeawait/internal/status"
)

// Snapshot is all that a rule may know. Most rules read only Live. Its objects are shared with other waits: never modify them.
type Snapshot struct {
	// Live is the newest version of the object that has been seen, and is no older than Written. It is never nil.
	Live *unstructured.Unstructured
	// Written is the API server's response to the write or, if there was no write, the first version read. It is never nil.
	Written *unstructured.Unstructured
	// Previous is the object before the write, or nil if the caller did not pass await.Previous.
	Previous *unstructured.Unstructured
	// Sent is the write's manifest, before admission and defaults, or nil if the caller did not pass await.Sent.
	Sent *unstructured.Unstructured
	// OnlyWaits is set if the caller has written nothing, and waits for what others do, as in await.Client.For. Otherwise a
	// rule should not insist on something that the caller's next write may bring, since the wait would block that write.
	OnlyWaits bool
	// Related holds what the awaiter's relations selected, by resource.
	Related  map[schema.GroupVersionResource]Related
	Settings Settings
	// NoStatusSubresource is set for a custom kind that is known to have none. Each write of its status then raises
	// metadata.generation, so an observedGeneration never catches up.
	NoStatusSubresource bool
	// Reports is what a custom kind's CRD and its other objects show of its status. A rule for
	// unknown kinds can use it to tell a slow operator from a kind that never gets a status.
	Reports Reporting
	// Now is the time of this snapshot and Began that of the wait's start. They are on the
	// host's clock, which may be wrong: never compare them with an object's timestamp.
	Now, Began time.Time
	// ClusterNow is Now on the API server's clock, or zero if that is not known. Compare an object's timestamps with this.
	ClusterNow time.Time
	// Slow is set once the wait has run for some time, met trouble or failed.
	// To save watches, a relation that only explains a delay should select nothing until then.
	Slow bool
	// Timed says how long the key of a [Hold] or [Trouble] has been reported without a break. Rules read it through [Snapshot.Lasted].
	Timed func(Hold) (d time.Duration, reported bool)
	// TimeUp is closed at the deadline, or when the caller cancels. A rule that can take long should then give up, and
	// return Progressing. It is nil if there is no limit.
	TimeUp <-chan struct{}
}

// Reporting says how much status the objects of a custom kind are known to get. The values are
// ordered: if the CRD and the kind's other objects suggest different ones, the greatest counts.
type Reporting int

const (
	// ReportingUnknown means that there is no evidence either way.
	ReportingUnknown Reporting = iota
	// ReportsNothing means that older objects of the kind have all stayed without a status.
	ReportsNothing
	// ReportsStatus means that objects of the kind get a status.
	ReportsStatus
	// ReportsConditions means that the kind's CRD declares status.conditions.
	ReportsConditions
	// ReportsReadiness means that objects of the kind get a Ready condition or a phase.
	ReportsReadiness
)

// Lasted reports whether the hold has run its time, for a rule whose verdict changes then.
// The rule must go on returning the hold, or its timer starts again.
func (s Snapshot) Lasted(h Hold) bool {
	if h.For <= 0 || s.Timed == nil {
		return h.For <= 0
	}
	d, _ := s.Timed(h)
	return d >= h.For
}

func (s Snapshot) checkOptions(generation int64) condition.Options {
	return condition.Options{Generation: generation, TimeUp: s.TimeUp}
}

// isTimed reports whether the last verdict had this key.
func (s Snapshot) isTimed(key string) bool {
	if s.Timed == nil {
		return false
	}
	_, reported := s.Timed(Hold{Key: key})
	return reported
}

// age says how long ago the cluster made a timestamp, or 0 if that is not known.
func (s Snapshot) age(timestamp time.Time) time.Duration {
	if s.ClusterNow.IsZero() || timestamp.IsZero() {
		return 0
	}
	return s.ClusterNow.Sub(timestamp)
}

// Settings are the user's choices that affect rules. The zero value is the default.
type Settings struct {
	// RolloutPercent is the share of a workload's pods that must be updated and
	// available, rounded up. 0 means a full rollout.
	RolloutPercent int
	// StableFor is how long pods must stay ready. Nil leaves that to the rule.
	StableFor *time.Duration
	// OldPodsGone waits until the pods of earlier revisions no longer exist.
	OldPodsGone bool
	// WaitSuspended waits for a suspended object to be resumed.
	WaitSuspended bool
	// FollowWrites awaits someone else's later write in place of this one, and does not fail as superseded.
	FollowWrites bool
	// PodSucceeded makes a Pod wait until it has run to its end.
	PodSucceeded bool
	// Endpoints makes a Service wait for a ready endpoint. EndpointsIfAny does so only if pods match its selector.
	Endpoints, EndpointsIfAny bool
	// NoAddress lets an Ingress or load balancer be ready without an address.
	NoAddress bool
}

// Typed makes a hook of a rule that takes the live object as a Go type, such as
// appsv1.Deployment or a provider's own struct. An object that does not fit the
// type is not ready, and the verdict says why.
func Typed[T any](rule func(Snapshot, *T) Verdict) Hook {
	return func(s Snapshot) Verdict {
		object, err := decode[T](s.Live)
		if err != nil {
			return Progressing.Because("cannot read it as a %s: %v", s.Live.GetKind(), err)
		}
		return rule(s, object)
	}
}

func decode[T any](u *unstructured.Unstructured) (*T, error) {
	content := u.Object
	if meta, ok := content["metadata"].(map[string]any); ok && meta["managedFields"] != nil {
		content, meta = maps.Clone(content), maps.Clone(meta)
		delete(meta, "managedFields") // the costliest part, and no rule reads it
		content["metadata"] = meta
	}
	object := new(T)
	return object, runtime.DefaultUnstructuredConverter.FromUnstructured(content, object)
}

// count returns the number at a path, or 0.
func count(content map[string]any, path ...string) int64 {
	n, _ := status.Number(status.Field(content, path...))
	return n
}
