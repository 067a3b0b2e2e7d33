# Another name replaces the release, and a text is unknown in the preview.
name: release-import
runtime: yaml
resources:
  source:
    type: kubeawait:index:Object
    properties:
      manifest: {apiVersion: v1, kind: ConfigMap, metadata: {name: source}, data: {colour: green}}
  moved:
    type: kubeawait:index:Release
    properties:
      name: renamed
      manifests:
        - "{apiVersion: v1, kind: ConfigMap, metadata: {name: app}, data: {colour: red}}"
        - "{apiVersion: v1, kind: ConfigMap, metadata: {name: late}, data: {colour: ${source.object.data.colour}}}"
