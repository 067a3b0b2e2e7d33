package cluster

import (
	"fmt"
	"maps"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// flowManifest parses the inside of a YAML flow map. It panics if that is malformed.
func flowManifest(format string, args ...any) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte("{"+fmt.Sprintf(format, args...)+"}"), &object.Object); err != nil {
		panic(err)
	}
	return object
}

func configMap(name, value string) *unstructured.Unstructured {
	return flowManifest(`apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {key: %q}`, name, value)
}

func secret(name, password string) *unstructured.Unstructured {
	return flowManifest(`apiVersion: v1, kind: Secret, metadata: {name: %s}, stringData: {password: %q}`, name, password)
}

func deployment(name, image string) *unstructured.Unstructured {
	return flowManifest(`apiVersion: apps/v1, kind: Deployment, metadata: {name: %[1]s}, spec: {replicas: 1, selector: {matchLabels: {app: %[1]s}},
		template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: app, image: %[2]q,
			readinessProbe: {tcpSocket: {port: 80}}, resources: {limits: {cpu: 1000m, memory: 0.5Gi}}}]}}}`, name, image)
}

func job(image string) *unstructured.Unstructured {
	return flowManifest(`apiVersion: batch/v1, kind: Job, metadata: {name: job},
		spec: {backoffLimit: 0, template: {spec: {restartPolicy: Never, containers: [{name: app, image: %q}]}}}`, image)
}

// gadgetCRD returns a CRD, in a group of this test's own, whose objects have one field.
func gadgetCRD(d deployer, field string) *unstructured.Unstructured {
	return d.object(`apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gadgets.NS.example.com},
		spec: {group: NS.example.com, scope: Namespaced, names: {kind: Gadget, plural: gadgets, shortNames: [gdNS]}, versions: [{name: v1,
			served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {%s: {type: integer}}}}}]}`, field)
}

func gadget(d deployer, field string) *unstructured.Unstructured {
	return d.object(`apiVersion: NS.example.com/v1, kind: Gadget, metadata: {name: gadget}, %s: 1`, field)
}

func annotated(object *unstructured.Unstructured, key, value string) *unstructured.Unstructured {
	all := map[string]string{}
	maps.Copy(all, object.GetAnnotations())
	all[key] = value
	object.SetAnnotations(all)
	return object
}
