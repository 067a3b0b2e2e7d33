# Awaits what the test deploys as Helm would.
name: many
runtime: yaml
config:
  revision: {type: string}
resources:
  chart:
    type: kubeawait:index:Wait
    properties: {helmRelease: app, triggers: "${revision}", failFast: 1s}
  labelled:
    type: kubeawait:index:Wait
    properties: {kind: all, selector: app=web}
outputs:
  address: ${labelled.addresses["Service/web"][0]}
