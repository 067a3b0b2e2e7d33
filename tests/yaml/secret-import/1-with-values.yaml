name: secret-import
runtime: yaml
resources:
  login:
    type: kubeawait:index:Object
    properties:
      manifest: {apiVersion: v1, kind: Secret, metadata: {name: login}, immutable: true, stringData: {password: first-swordfish}}
