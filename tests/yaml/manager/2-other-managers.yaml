# Changes one key and drops the other, with each way to name another manager.
name: manager
runtime: yaml
resources:
  inherits:
    type: kubeawait:index:Object
    properties:
      manifest: {apiVersion: v1, kind: ConfigMap, metadata: {name: inherits}, data: {a: "2"}}
  property:
    type: kubeawait:index:Object
    properties:
      fieldManager: property
      manifest: {apiVersion: v1, kind: ConfigMap, metadata: {name: property}, data: {a: "2"}}
  annotation:
    type: kubeawait:index:Object
    properties:
      manifest:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: annotation, annotations: {pulumi.com/patchFieldManager: annotation}}
        data: {a: "2"}
