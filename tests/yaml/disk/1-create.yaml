# The test changes the size.
name: disk
runtime: yaml
config: {size: {type: string}}
resources:
  db:
    type: kubeawait:index:Object
    properties:
      manifest:
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: db}
        spec:
          replicas: 0
          selector: {matchLabels: {app: db}}
          template:
            metadata: {labels: {app: db}}
            spec: {containers: [{name: app, image: "registry.example/healthy:1"}]}
          volumeClaimTemplates:
            - metadata: {name: data}
              spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "${size}"}}}
    options:
      deleteBeforeReplace: true
