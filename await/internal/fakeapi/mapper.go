package fakeapi

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/internal/resources"
)

var clusterWide = []string{
	"APIService", "CSIDriver", "ClusterRole", "ClusterRoleBinding", "CustomResourceDefinition", "IngressClass",
	"MutatingWebhookConfiguration", "Namespace", "Node", "PersistentVolume", "PriorityClass", "RuntimeClass",
	"StorageClass", "ValidatingWebhookConfiguration",
}

// namespaced needs the mutex.
func (s *Server) namespaced(kind schema.GroupKind) (namespaced, served bool) {
	if resources.BuiltIn(kind.Group) {
		return !slices.Contains(clusterWide, kind.Kind), true
	}
	namespaced, served = s.kinds[kind]
	return namespaced, served
}

// Mapper maps the built-in kinds, and each custom kind once an object of it has been stored.
func (s *Server) Mapper() meta.RESTMapper { return mapper{meta.NewDefaultRESTMapper(nil), s} }

type mapper struct {
	meta.RESTMapper
	server *Server
}

func (m mapper) RESTMapping(kind schema.GroupKind, versions ...string) (*meta.RESTMapping, error) {
	m.server.mu.Lock()
	defer m.server.mu.Unlock()
	namespaced, served := m.server.namespaced(kind)
	if !served {
		return nil, &meta.NoKindMatchError{GroupKind: kind, SearchedVersions: versions}
	}
	mapping := &meta.RESTMapping{GroupVersionKind: kind.WithVersion(cmp.Or(cmp.Or(versions...), "v1")), Scope: meta.RESTScopeRoot}
	mapping.Resource, _ = meta.UnsafeGuessKindToResource(mapping.GroupVersionKind)
	if namespaced {
		mapping.Scope = meta.RESTScopeNamespace
	}
	return mapping, nil
}

// Serve makes the mapper know the object's kind, without storing the object.
func (s *Server) Serve(example runtime.Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.locate(example)
}
