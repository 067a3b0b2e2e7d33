package provider

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

// manager returns the field manager under which a configuration is written.
func (r objectResource) manager(config attributes) string {
	return lifecycle.Manager(manifestOf(config), r.writeOptions(config))
}

// lastManager returns the field manager that holds what a state's resource has written,
// or "" if there is none.
func (r objectResource) lastManager(state attributes, from origin, live *unstructured.Unstructured) string {
	switch {
	case from.Imported:
		return ""
	case from.Manager != "":
		return lifecycle.FirstApplier(live, from.Manager, from.TriedManager)
	}
	// A state of 0.1.0 has the resource's own manager, but not the provider's, which may have changed since.
	known := lifecycle.FirstApplier(live, r.manager(state), from.TriedManager)
	if known != "" || state.has("field_manager") {
		return known
	}
	if lifecycle.FirstApplier(live, apply.DefaultFieldManager) != "" {
		return apply.DefaultFieldManager
	}
	return lifecycle.LikelyApplier(live, unmasked(lastWritten(state, from)))
}
