# A Secret whose values are in secretData.
name: secret-data
runtime: yaml
resources:
  credentials:
    type: kubeawait:index:Object
    properties:
      forceConflicts: true
      manifest:
        apiVersion: v1
        kind: Secret
        metadata: {name: credentials, labels: {step: a}}
      secretData: {password: first-swordfish, token: kept-swordfish}
  seen:
    type: kubeawait:index:Wait
    properties:
      apiVersion: v1
      kind: Secret
      name: credentials
    options:
      dependsOn: ["${credentials}"]
outputs:
  written: ${credentials.secretData}
  seen: ${seen.secretData}
