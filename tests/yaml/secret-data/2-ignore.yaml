# Changes a label, drops one value, and ignores another.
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
        metadata: {name: credentials, labels: {step: b}}
      secretData: {password: second-swordfish}
    options:
      ignoreChanges: [secretData.password]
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
