# Waits for an object that holds someone's secrets.
name: wait-secrecy
runtime: yaml
resources:
  seen:
    type: kubeawait:index:Wait
    properties:
      apiVersion: v1
      kind: Service
      name: theirs
      triggers: 1
outputs:
  name: ${seen.object.metadata.name}
  balancer: ${seen.object.status.loadBalancer}
  token: ${seen.object.metadata.annotations.token}
