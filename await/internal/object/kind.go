package object

import (
	"fmt"
	"reflect"
	"regexp"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// kindOf names a typed object, whose kind client-go leaves empty.
func kindOf(object runtime.Object, scheme *runtime.Scheme) (schema.GroupVersionKind, error) {
	if scheme != nil {
		// A type that is registered under several kinds could be any of them.
		if kinds, _, _ := scheme.ObjectKinds(object); len(kinds) == 1 && kinds[0].Version != runtime.APIVersionInternal {
			return kinds[0], nil
		}
	}
	t := reflect.Indirect(reflect.ValueOf(object)).Type()
	if version, ok := builtInVersion(t.PkgPath()); ok {
		return version.WithKind(t.Name()), nil
	}
	return schema.GroupVersionKind{}, fmt.Errorf("the %T needs an apiVersion and a kind: set them, or pass await.Scheme with a scheme that has one kind for the type", object)
}

// builtInPackage matches the packages of Kubernetes' own API, whose paths give group and
// version. Other projects under k8s.io follow no such rule.
var builtInPackage = regexp.MustCompile(`^k8s\.io/(?:api|apiextensions-apiserver/pkg/apis|kube-aggregator/pkg/apis)/([a-z]+)/(v\d\w*)$`)

// builtInVersion goes by an import path. client-go's scheme would link every API group
// into the host, and still not know CRDs and APIServices.
func builtInVersion(importPath string) (schema.GroupVersion, bool) {
	parts := builtInPackage.FindStringSubmatch(importPath)
	if parts == nil {
		return schema.GroupVersion{}, false
	}
	group := parts[1]
	switch group {
	case "core":
		group = ""
	case "apps", "autoscaling", "batch", "extensions", "policy":
	case "rbac":
		group = "rbac.authorization.k8s.io"
	case "flowcontrol":
		group = "flowcontrol.apiserver.k8s.io"
	case "apiserverinternal":
		group = "internal.apiserver.k8s.io"
	default:
		group += ".k8s.io"
	}
	return schema.GroupVersion{Group: group, Version: parts[2]}, true
}
