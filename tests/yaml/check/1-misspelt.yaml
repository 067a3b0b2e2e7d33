# The namespace is missing too, which by itself would fail no preview.
name: check
runtime: yaml
resources:
  app:
    type: kubeawait:index:Object
    properties:
      manifest: {apiVersion: v1, kind: ConfigMap, metadata: {name: app, namespace: not-there-yet}, dtaa: {colour: blue}}
