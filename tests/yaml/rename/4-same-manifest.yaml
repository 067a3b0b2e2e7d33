# Renames the resource and changes nothing else, and fails before the old one is deleted.
name: rename
runtime: yaml
resources:
  new:
    type: kubeawait:index:Object
    properties:
      manifest:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: settings, labels: {colour: red}}
        data: {colour: red}
  check:
    type: kubeawait:index:Wait
    properties:
      apiVersion: v1
      kind: ConfigMap
      name: settings
      readyWhen: metadata.labels.colour == 'green'
      failWhen: metadata.labels.colour == 'red'
    options:
      dependsOn: ["${new}"]
