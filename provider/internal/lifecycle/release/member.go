package release

import (
	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/provider/internal/contents"
	"github.com/kubeawait/kubeawait/provider/internal/outputs"
)

// A Member's State is one of these, or that of an object which is not ready.
const (
	// Ready is any state in which a wait succeeds, so that a plan can tell it beforehand.
	Ready    = string(awaiters.Ready)
	missing  = string(awaiters.Missing)
	outdated = "Outdated"
)

// Member is one object of a release.
type Member struct {
	await.Ref
	// Key names it in the outputs.
	Key   string `json:"key"`
	State string `json:"state"`
	// Drift says how it differs from its manifest, if it does.
	Drift string `json:"drift,omitempty"`
	// WaitSkipped says that its last write was not awaited, so that a refresh must not ask for a wait either.
	WaitSkipped bool     `json:"waitSkipped,omitempty"`
	Addresses   []string `json:"addresses,omitempty"`
}

// memberOf describes an object by its report. Its key is that of its manifest, if it has one.
func memberOf(item apply.Item, held contents.Contents, namespace string) Member {
	m := Member{Ref: item.Ref, Key: outputs.Key(item.Ref, namespace), State: Ready, Addresses: outputs.Addresses(item.Result.Object)}
	o := held.Find(item.Ref)
	if o != nil {
		m.Key = held.Key(o)
	}
	return m
}

// objectKey is an object's identity, which is the same in every version of its API group.
func objectKey(ref await.Ref) await.Ref {
	ref.APIVersion = ref.GroupVersionKind().Group
	return ref
}

func membersByObject(members []Member) map[await.Ref]Member {
	all := make(map[await.Ref]Member, len(members))
	for _, m := range members {
		all[objectKey(m.Ref)] = m
	}
	return all
}
