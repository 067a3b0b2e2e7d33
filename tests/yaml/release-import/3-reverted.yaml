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
        - fn::toJSON:
            apiVersion: batch/v1
            kind: Job
            metadata: {name: migrate, annotations: {helm.sh/hook: "pre-install,pre-upgrade"}}
            spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: "registry.example/healthy:1"}]}}}
