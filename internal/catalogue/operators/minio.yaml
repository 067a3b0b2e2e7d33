- group: minio.min.io
  kind: Tenant
  source:
    - minio/operator pkg/controller/main-controller.go
    - minio/operator pkg/controller/decomission.go
    - minio/operator pkg/controller/monitoring.go
  ready-when:
    - status.currentState == 'Initialized'
    - status.healthStatus == 'green'
  stuck-when: >-
    status.currentState in ['Another MinIO Tenant already exists in the namespace',
    'Pool Decommissioning Not Allowed', 'Statefulset not controlled by operator']
  stuck-for: 60s
  message: "status.currentState == 'Initialized' ? status.healthMessage : status.currentState"
  # The status does not follow a rollout. The last pool is the one that is added or updated last.
  also:
    resource: apps/v1/statefulsets
    name: status.pools[size(status.pools) - 1].ssName
    ready-when:
      - status.observedGeneration >= metadata.generation
      - >-
        status.?updatedReplicas.orValue(0) + spec.updateStrategy.?rollingUpdate.?partition.orValue(0) >= spec.replicas ||
        spec.updateStrategy.type == 'OnDelete'
      - status.?readyReplicas.orValue(0) == spec.replicas

- group: sts.min.io
  kind: PolicyBinding
  source: minio/operator pkg/controller/sts_handlers.go
  never-reports: true

# Only up to version 6. The phase Error is retried.
- group: job.min.io
  kind: MinIOJob
  source: minio/operator pkg/controller/job-controller.go
  runs-once: true
  ready-when: status.phase == 'Success'
  fail-when: status.phase == 'Failed'
  message: status.message
