# The release has its first name again.
name: release-import
runtime: yaml
resources:
  moved:
    type: kubeawait:index:Release
    properties:
      name: app
      manifests:
        - "{apiVersion: v1, kind: ConfigMap, metadata: {name: app}, data: {colour: red}}"
