# Reads a Pod that the test makes, and that never becomes ready.
name: get
runtime: yaml
config:
  id: {type: string}
resources:
  object:
    type: kubeawait:index:Object
    get: {id: "${id}"}
  wait:
    type: kubeawait:index:Wait
    get: {id: "${id}"}
outputs:
  seen: ${object.object.metadata.name} ${object.confirmed} ${wait.confirmed}
