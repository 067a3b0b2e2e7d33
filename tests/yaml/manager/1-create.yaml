# Writes three objects under the provider's field manager.
name: manager
runtime: yaml
resources:
  inherits:
    type: kubeawait:index:Object
    properties:
      manifest: {apiVersion: v1, kind: ConfigMap, metadata: {name: inherits}, data: {a: "1", b: "1"}}
  property:
    type: kubeawait:index:Object
    properties:
      manifest: {apiVersion: v1, kind: ConfigMap, metadata: {name: property}, data: {a: "1", b: "1"}}
  annotation:
    type: kubeawait:index:Object
    properties:
      manifest: {apiVersion: v1, kind: ConfigMap, metadata: {name: annotation}, data: {a: "1", b: "1"}}
