- group: minio.min.io
  kind: Tenant
  source:
    - minio/operator pkg/controller/main-controller.go
    - minio/operator pkg/controller/decomission.go
    - minio/operator pkg/controller/monitoring.go
  # Old releases say Ready, and report no health.
  ready-when:
    - status.currentState in ['Initialized', 'Ready']
    - status.?healthStatus.orValue('green') == 'green'
  # For an invalid spec, the state is the text of the error.
  fail-when:
    - status.currentState == 'Pool Decommissioning Not Allowed'
    - "status.currentState.matches('^(pool #|pools must|(a )?volume |please set|invalid domain|overlapping domains)')"
  # The other tenant may be on its way out, and a pool that is listed twice is briefly "not controlled".
  stuck-when: status.currentState in ['Another MinIO Tenant already exists in the namespace', 'Statefulset not controlled by operator']
  stuck-for: 30s
  message: "status.currentState == 'Initialized' ? status.healthMessage : status.currentState"
  # The status does not follow a rollout. The last pool is the one that is added or updated last.
  also:
    resource: apps/v1/statefulsets
    name: status.pools[size(status.pools) - 1].ssName
    if-present: true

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
