# Another name replaces the release, whose hook is still there, and a text is unknown in the preview.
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
        - fn::toJSON:
            apiVersion: batch/v1
            kind: Job
            metadata: {name: migrate, annotations: {helm.sh/hook: "pre-install,pre-upgrade"}}
            spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: "registry.example/healthy:1"}]}}}
