# The program behind testdata/state-0.2.0.json. Never change it.
name: kept-release
runtime: yaml
config:
  image: {type: string, default: "registry.example/healthy:1"}
resources:
  app:
    type: kubeawait:index:Release
    properties:
      name: kept
      createNamespace: true
      takeOwnership: false
      noHooks: false
      noCheck: false
      manifests:
        - |
          apiVersion: apps/v1
          kind: Deployment
          metadata: {name: kept}
          spec:
            selector: {matchLabels: {app: kept}}
            template:
              metadata: {labels: {app: kept}}
              spec: {containers: [{name: app, image: "${image}"}]}
        - "{apiVersion: v1, kind: Service, metadata: {name: kept}, spec: {selector: {app: kept}, ports: [{port: 80}]}}"
        - fn::secret: "{apiVersion: v1, kind: Secret, metadata: {name: kept}, stringData: {password: kept-swordfish}}"
  given:
    type: kubeawait:index:Object
    properties:
      noCheck: true
      manifest: {apiVersion: v1, kind: Secret, metadata: {name: given}}
      secretData: {password: kept-swordfish}
  read:
    type: kubeawait:index:Object
    properties:
      manifest: {apiVersion: v1, kind: Secret, metadata: {name: read}, stringData: {password: kept-swordfish}}
  one:
    type: kubeawait:index:Wait
    properties: {apiVersion: v1, kind: Secret, name: "${given.manifest.metadata.name}"}
  labelled:
    type: kubeawait:index:Wait
    properties: {kind: services, selector: app=app}
  chart:
    type: kubeawait:index:Wait
    properties: {helmRelease: app, triggers: 1}
outputs:
  addresses: ${app.addresses["Service/kept"][0]} ${labelled.addresses["Service/app"][0]} ${chart.addresses["Service/app"][0]}
  state: ${app.objects["Deployment/kept"].state}
  passwords: ${read.secretData.password} ${one.secretData.password}
