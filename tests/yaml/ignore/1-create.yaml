# The test scales the Deployment and rotates the password behind Pulumi's back.
name: ignore
runtime: yaml
config: {release: {type: string}}
resources:
  web:
    type: kubeawait:index:Object
    properties:
      skip: true
      manifest:
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          replicas: 1
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web, release: "v${release}"}}
            spec: {containers: [{name: app, image: "registry.example/healthy:${release}"}]}
    options:
      ignoreChanges: [manifest.spec.replicas, "manifest.spec.template.spec.containers[*].image"]
  login:
    type: kubeawait:index:Object
    properties:
      forceConflicts: true
      manifest:
        apiVersion: v1
        kind: Secret
        metadata: {name: login}
        stringData: {password: "password-${release}", release: "release-${release}"}
    options:
      ignoreChanges: [manifest.stringData.password]
      additionalSecretOutputs: [manifest]
  script:
    type: kubeawait:index:Object
    properties:
      manifest:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: script}
        data: {__main__.py: "print(${release})"}
  hidden:
    type: kubeawait:index:Object
    properties:
      manifest:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: hidden}
        data: {release: "v${release}"}
    options:
      additionalSecretOutputs: [manifest]
