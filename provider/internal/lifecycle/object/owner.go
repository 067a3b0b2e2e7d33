package object

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/managed"
	"github.com/kubeawait/kubeawait/internal/text"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

const aStack = "a Pulumi stack (see its annotation " + annotations.PulumiClaim + ")"

// OtherOwner names the release, or the other host's stack, that an object's annotations assign it to, or returns "".
// An imported object that has one needs a write, or that owner could still delete it.
func OtherOwner(h lifecycle.Host, live *unstructured.Unstructured) string {
	release := annotations.Get(live, annotations.Release)
	if release != "" {
		return text.Line("the release " + release)
	}
	if !h.RecordsHolders && annotations.Get(live, annotations.PulumiClaim) != "" {
		return aStack
	}
	return ""
}

// takenBy is [OtherOwner] for an object that a resource has written. A release that has
// only borrowed it has not taken it, and neither has an owner whose annotation a controller copied.
func takenBy(h lifecycle.Host, live *unstructured.Unstructured) string {
	if len(appliersOf(live, annotations.Release)) > 0 && annotations.Get(live, annotations.Borrowed) == "" {
		return OtherOwner(h, live)
	}
	if !h.RecordsHolders && len(appliersOf(live, annotations.PulumiClaim)) > 0 {
		return aStack
	}
	return ""
}

// whyNotAdopt returns why Create must refuse an object that exists, or "" if its field manager decides.
// That alone would not do: releases and both hosts have the same one by default.
func whyNotAdopt(h lifecycle.Host, live *unstructured.Unstructured) string {
	owner := OtherOwner(h, live)
	hasHolder := annotations.Get(live, annotations.PulumiClaim) != ""
	if h.RecordsHolders && hasHolder {
		owner = takenBy(h, live)
	}
	switch {
	case owner != "":
		return "it belongs to " + owner
	case h.RecordsHolders && !hasHolder:
		// A resource may have imported it. That writes nothing, so nothing would keep the new resource from deleting it.
		return "no Pulumi resource has written it (to rename one that imported it, use the option aliases)"
	}
	return ""
}

// owns reports whether a live object is the resource's, and not another of the same name.
// One that was restored from a backup has another UID, but still lists its holders.
func owns(h lifecycle.Host, r Resource, live *unstructured.Unstructured) bool {
	holders := holdersOf(live)
	if h.RecordsHolders && len(holders) > 0 {
		return slices.Contains(holders, r.Holder)
	}
	return live.GetUID() == r.UID
}

func appliersOf(live *unstructured.Unstructured, annotation string) []string {
	return managed.Appliers(live, "metadata", "annotations", annotation)
}
