package owners

import (
	"encoding/json"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/fields"
	"github.com/kubeawait/kubeawait/internal/managed"
	"github.com/kubeawait/kubeawait/internal/secret"
)

// role is what a field manager is to an object.
type role int

const (
	// A controller keeps its fields.
	controller role = iota
	// A tool writes what someone has configured.
	tool
	// A likelyTool may also hold what a controller wrote.
	likelyTool
)

const (
	clientSideApply = "kubectl-client-side-apply"
	// beforeFirstApply is the server's name for all who wrote an object while it had no managed fields.
	beforeFirstApply = "before-first-apply"
)

var (
	toolNames = regexp.MustCompile(`(?i)^(kubectl|helm|terraform|hashicorp|opentofu|pulumi|kapp|tanka|skaffold|werf|fleetagent)|` +
		`^(kubeawait|argocd|argocd(-application)?-controller|kustomize-controller|flux)$`)
	controllerNames = regexp.MustCompile(`(?i)controller|operator|injector|scaler|scheduler|provisioner|webhook|server|` +
		`kubelet|secrets|cert-?gen|(cert|trust)-manager|^(manager|k3s|keda|pilot-discovery|reloader)$`)
)

// roleOf goes by the manager's name and, for an unknown one, by what it has written.
func (d decision) roleOf(entry managed.Entry, all []managed.Entry) role {
	actsAsController := func(other managed.Entry) bool {
		return other.Manager == entry.Manager && (other.Subresource != "" || other.Fields.Reaches(managed.PathOf("metadata", "ownerReferences")))
	}
	switch {
	case entry.Subresource == "status":
		return controller
	case toolNames.MatchString(entry.Manager):
		return tool
	case entry.Manager == beforeFirstApply:
		return likelyTool
	case controllerNames.MatchString(entry.Manager) || slices.ContainsFunc(all, actsAsController):
		return controller
	case entry.Applied || slices.ContainsFunc(entry.Fields.Paths(), d.isConfigured):
		return likelyTool
	}
	return controller
}

// isConfigured reports whether the manifest gives a field a value, or did so. An empty one is often a controller's to fill in.
func (d decision) isConfigured(path managed.Path) bool {
	if d.all.HasWithin(path) || path.IsKey() {
		return false
	}
	value := d.manifest.at(path)
	return value != "" && !fields.IsEmpty(value) || d.drops(path)
}

// lastAppliedByKubectl returns the file of the last client-side apply, with a Secret's values under data. It is empty if there is none.
func (d decision) lastAppliedByKubectl() *unstructured.Unstructured {
	file := &unstructured.Unstructured{}
	_ = json.Unmarshal([]byte(annotations.Get(d.object, corev1.LastAppliedConfigAnnotation)), &file.Object) // it may be missing
	if secret.Is(file) {
		_ = secret.FoldStringData(file.Object) // the server has accepted it
	}
	return file
}

// staysWithKubectl returns what a client-side apply keeps: the fields of its own file that the manifest does not set, and never did.
// It also owns the defaults that the server added. Those get no owner, or they would keep a probe or a port that we drop.
func (d decision) staysWithKubectl(entry managed.Entry) managed.Set {
	file := d.lastAppliedByKubectl()
	written, known := newIndex(file.Object), file.GetAPIVersion() == entry.APIVersion
	paths := entry.Fields.Paths()
	theirs := managed.SetOf(slices.DeleteFunc(slices.Clone(paths), func(path managed.Path) bool {
		isDefault := known && !written.has(path) && path.Name() != corev1.LastAppliedConfigAnnotation
		return isDefault || d.manifest.has(path) || d.ours.Has(path) || path.IsKey() || entry.Fields.HasWithin(path)
	})...)
	// It keeps the maps and items around those too, and what identifies such an item.
	return managed.SetOf(slices.DeleteFunc(paths, func(path managed.Path) bool {
		return !theirs.Reaches(path) && (!path.IsKey() || !theirs.Reaches(path[:len(path)-1]))
	})...)
}

var (
	protectedPaths = []managed.Path{managed.PathOf("status"), managed.PathOf("metadata", "finalizers"), managed.PathOf("metadata", "ownerReferences")}
	// protectedByKind is what the cluster assigns. A Service's addresses and node ports need no entry: the server keeps them.
	protectedByKind = map[string][]managed.Path{
		"Namespace":             {managed.PathOf("spec")},
		"Pod":                   {managed.PathOf("spec")},
		"Node":                  {managed.PathOf("spec")},
		"ServiceAccount":        {managed.PathOf("secrets")},
		"PersistentVolume":      {managed.PathOf("spec", "claimRef")},
		"PersistentVolumeClaim": {managed.PathOf("spec", "volumeName"), managed.PathOf("spec", "storageClassName")},
		"Job.batch":             {managed.PathOf("spec", "selector"), managed.PathOf("spec", "template", "metadata")},
	}
	// protectedKeys are the labels and annotations of controllers, the one whose removal would restart pods,
	// and those that keep an object from being deleted.
	protectedKeys = regexp.MustCompile(`^((deployment|pv|volume|volume\.beta|batch)\.kubernetes\.io/|kubernetes\.io/service-account\.)|` +
		`^(kubernetes\.io/metadata\.name|kubectl\.kubernetes\.io/restartedAt|` +
		`kubeawait\.io/keep|helm\.sh/resource-policy|argocd\.argoproj\.io/sync-options|kustomize\.toolkit\.fluxcd\.io/prune|` +
		`cli-utils\.sigs\.k8s\.io/on-remove|client\.lifecycle\.config\.k8s\.io/deletion|kapp\.k14s\.io/delete-strategy)$`)
)

// protects reports whether a takeover leaves a field that the manifest lacks, even if a tool owns it.
func (d decision) protects(path managed.Path, holder role) bool {
	kind, parent := kindOf(d.object), path[:len(path)-1]
	switch {
	case slices.ContainsFunc(protectedPaths, path.Within), slices.ContainsFunc(protectedByKind[kind], path.Within):
		return true
	case len(parent) > 0 && (parent.Name() == "annotations" || parent.Name() == "labels"):
		return protectedKeys.MatchString(path.Name())
	case path.Name() == "caBundle":
		return d.manifest.has(parent)
	case kind == "ClusterRole.rbac.authorization.k8s.io" && path.Name() == "rules":
		return d.manifest.has(managed.PathOf("aggregationRule"))
	case kind == "Secret" && path.Within(managed.PathOf("data")): // a value that a controller has made may be the only copy
		return holder == likelyTool || d.object.Object["type"] == string(corev1.SecretTypeServiceAccountToken)
	}
	return false
}
