package keep

import (
	"slices"
	"strings"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/internal/settings"
)

// mark is how another tool is told to keep an object.
type mark struct {
	key, value string
	// only is the one removal that the mark is about, if it is not about both.
	only removalKind
	// label says that the tool also takes the mark as a label.
	label bool
}

type removalKind int

const (
	prune removalKind = iota + 1
	deletion
)

const argoOptions = "argocd.argoproj.io/sync-options"

var marks = []mark{
	{key: "helm.sh/resource-policy", value: "keep"},
	{key: argoOptions, value: "Prune=false", only: prune},
	{key: argoOptions, value: "Delete=false", only: deletion},
	// Argo CD would ask a person first, which we cannot.
	{key: argoOptions, value: "Prune=confirm", only: prune},
	{key: argoOptions, value: "Delete=confirm", only: deletion},
	{key: "kustomize.toolkit.fluxcd.io/prune", value: "disabled", label: true},
	{key: "cli-utils.sigs.k8s.io/on-remove", value: "keep"},
	{key: "client.lifecycle.config.k8s.io/deletion", value: "detach"},
	{key: "kapp.k14s.io/delete-strategy", value: "orphan"},
}

// keepMark returns the mark that keeps the object, if one does. Our own annotation
// overrides the others, and a value of it that makes no sense keeps the object.
func (o *Object) keepMark(pruning bool) string {
	if o.annotations[settings.KeepKey] != "" {
		values, err := settings.Parse(settings.Layers{Annotations: map[string]string{settings.KeepKey: o.annotations[settings.KeepKey]}})
		if err == nil && values.Keep != nil && !*values.Keep {
			return ""
		}
		return settings.KeepKey
	}
	for _, m := range marks {
		applies := m.only == 0 || (m.only == prune) == pruning
		if applies && (m.in(o.annotations) || m.label && m.in(o.labels)) {
			return m.key + ": " + m.value
		}
	}
	return ""
}

// in reports whether the mark is set. It reads the value as a comma-separated list, in any letter case,
// as the most lenient of the tools do.
func (m mark) in(metadata map[string]string) bool {
	return slices.ContainsFunc(strings.Split(metadata[m.key], ","), func(value string) bool {
		return strings.EqualFold(strings.TrimSpace(value), m.value)
	})
}

// OutlastsUninstall reports whether the object is of a kind, or has a mark, that is often left when its application is removed.
func (o Object) OutlastsUninstall() bool {
	return o.kind() == core.Namespace || o.kind() == core.CRD || o.HoldsVolume() || o.keepMark(false) != ""
}
