# Waits again.
name: wait-secrecy
runtime: yaml
resources:
  seen:
    type: kubeawait:index:Wait
    properties:
      apiVersion: v1
      kind: Service
      name: theirs
      triggers: 2
outputs:
  name: ${seen.object.metadata.name}
  balancer: ${seen.object.status.loadBalancer}
  token: ${seen.object.metadata.annotations.token}
