# The test has applied this release with the library, as the command does.
name: release-import
runtime: yaml
resources:
  app:
    type: kubeawait:index:Release
    properties:
      name: app
      manifests:
        - "{apiVersion: v1, kind: ConfigMap, metadata: {name: app}, data: {colour: red}}"
