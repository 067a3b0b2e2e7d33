package keep

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/release/inventory"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/hooks"
	"github.com/kubeawait/kubeawait/internal/status"
)

// Object is what the filters know of an object.
type Object struct {
	await.Ref
	UID types.UID
	// Terminating says that its deletion has been requested.
	Terminating bool
	// Orphans says that its dependents outlast its deletion.
	Orphans bool
	// Written says that its managed fields show a release's write, and Borrowed that it existed before that.
	Written, Borrowed bool

	owners              []types.UID
	labels, annotations map[string]string
	defines             schema.GroupKind // if it is a CRD
	needs               []core.Key
	optional            []core.Key // what its pods use if it is there
	subjects            []core.Key // the service accounts of a binding
	boundPVC            *await.Ref // if it is a bound volume
	// keepsOldPods says that it is a paused, partitioned or OnDelete workload, whose pods may be of an earlier revision.
	keepsOldPods bool
	// rollsOut says that it is a workload whose present pods are about to be replaced.
	rollsOut bool
	// deletesClaims says that it is a StatefulSet whose PVCs are deleted with it.
	deletesClaims bool
	hook          bool
}

// Describe takes an object from the cluster. Its metadata alone will do for what a
// Namespace or CRD holds.
func Describe(live *unstructured.Unstructured) Object {
	o := Object{
		Ref: await.RefOf(live), Terminating: live.GetDeletionTimestamp() != nil, labels: live.GetLabels(), annotations: live.GetAnnotations(),
		UID: live.GetUID(), Orphans: slices.Contains(live.GetFinalizers(), metav1.FinalizerOrphanDependents),
	}
	o.Written, o.Borrowed = len(inventory.Entry{}.Writers(live)) > 0, o.annotations[annotations.Borrowed] != ""
	for _, owner := range live.GetOwnerReferences() {
		o.owners = append(o.owners, owner.UID)
	}
	if o.kind() == core.CRD {
		o.defines = schema.GroupKind{Group: textAt(live.Object, "spec", "group"), Kind: textAt(live.Object, "spec", "names", "kind")}
	}
	o.hook = hooks.Of(live).IsHook()
	o.deletesClaims = o.kind().String() == "StatefulSet.apps" && textAt(live.Object, "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted") == "Delete"
	o.readNeeds(live.Object)
	return o
}

// DescribeDryRun takes the answer to a dry run. The pods in the cluster are then still the old
// ones, and count only where the real write would leave them.
func DescribeDryRun(answer *unstructured.Unstructured) Object {
	o := Describe(answer)
	o.rollsOut = o.kind().Group == "apps" && o.Kind != "ReplicaSet" && !o.keepsOldPods
	return o
}

// Listed takes an object that is known only from the inventory of a release.
func Listed(ref await.Ref, release string) Object {
	return Object{Ref: ref, annotations: map[string]string{annotations.Release: release}}
}

func (o *Object) key() core.Key { return core.KeyOf(o.Ref) }

func (o *Object) kind() schema.GroupKind { return o.GroupVersionKind().GroupKind() }

// otherOwner names the release or stack that the object is part of, unless that is ours.
func (o *Object) otherOwner(ours string) string {
	release, label := o.annotations[annotations.Release], o.labels[annotations.Release]
	if o.Kind == "ConfigMap" && o.Name == inventory.Name(label) {
		release = o.Namespace + "/" + label
	}
	switch {
	case release != "" && release == ours:
		return ""
	case release != "":
		return "the release " + release
	case o.annotations[annotations.HelmRelease] != "":
		return "the Helm release " + o.annotations[annotations.HelmRelease]
	case o.Kind == "Secret" && o.labels["owner"] == "helm":
		return "the Helm release " + o.labels["name"]
	case o.annotations[annotations.PulumiClaim] != "":
		return "a Pulumi stack"
	}
	return ""
}

func textAt(value any, path ...string) string {
	text, _ := status.Field(value, path...).(string)
	return text
}
