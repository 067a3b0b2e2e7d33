package kube

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
)

// FromClients returns a connection on a host's own clients. It has no discovery and no pod logs.
func FromClients(client dynamic.Interface, mapper meta.RESTMapper) *Cluster {
	return &Cluster{Dynamic: client, Resolver: mapped{mapper}}
}

// mapped resets the host's mapper, if it can, before it believes that a kind is unknown.
type mapped struct{ mapper meta.RESTMapper }

func (m mapped) Resolve(_ context.Context, gvk schema.GroupVersionKind) (Resource, error) {
	var versions []string
	if gvk.Version != "" {
		versions = []string{gvk.Version}
	}
	mapping, err := m.mapper.RESTMapping(gvk.GroupKind(), versions...)
	if meta.IsNoMatchError(err) {
		m.Forget(gvk)
		mapping, err = m.mapper.RESTMapping(gvk.GroupKind(), versions...)
	}
	if err != nil {
		return Resource{}, err
	}
	namespaced := mapping.Scope.Name() == meta.RESTScopeNameNamespace
	return Resource{GroupVersionResource: mapping.Resource, Kind: gvk.Kind, Namespaced: namespaced}, nil
}

func (m mapped) Forget(schema.GroupVersionKind) { meta.MaybeResetRESTMapper(m.mapper) }
