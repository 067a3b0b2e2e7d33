# As in the code that an import generates, the Secret has no values.
name: secret-import
runtime: yaml
config:
  team: {type: string, default: a}
resources:
  login:
    type: kubeawait:index:Object
    properties:
      manifest: {apiVersion: v1, kind: Secret, metadata: {name: login, labels: {team: "${team}"}}, immutable: true}
