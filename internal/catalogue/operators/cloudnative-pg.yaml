- group: postgresql.cnpg.io
  kind: Cluster
  when: metadata.annotations['cnpg.io/hibernation'] == 'on'
  source: cloudnative-pg/cloudnative-pg pkg/reconciler/hibernation/status.go
  paused-when: metadata.annotations['cnpg.io/reconciliationLoop'] == 'disabled'
  ready-when: condition=cnpg.io/hibernation

# The phase stays healthy while it waits for pods, so the counts matter too.
- group: postgresql.cnpg.io
  kind: Cluster
  source:
    - cloudnative-pg/cloudnative-pg internal/controller/cluster_controller.go
    - cloudnative-pg/cloudnative-pg internal/controller/cluster_image.go
  paused-when:
    - metadata.annotations['cnpg.io/reconciliationLoop'] == 'disabled'
    # Nothing rolls out while an instance is fenced.
    - metadata.annotations['cnpg.io/fencedInstances'].contains('"')
  ready-when:
    - status.phase == 'Cluster in healthy state'
    - "!has(status.instances) || status.instances == spec.instances"
    - "!has(status.instances) || status.?readyInstances.orValue(0) == spec.instances"
    - status.?currentPrimary.orValue('') == status.?targetPrimary.orValue('')
    - "!has(spec.imageName) || !has(status.image) || status.image == spec.imageName"
  ready-after: 5s # The instances take a moment to find that they need a restart.
  fail-when:
    - status.phase == 'Invalid cluster definition'
    - status.phase.startsWith('Cluster is unrecoverable') && !status.phaseReason.startsWith('No pods are active')
  # Pods may come back.
  stuck-when: status.phase.startsWith('Cluster is unrecoverable')
  message: "status.phase == 'Cluster in healthy state' ? '' : status.phaseReason"

# Errors are retried. They leave observedGeneration behind, but are about this spec.
- group: postgresql.cnpg.io
  kind: [Database, DatabaseRole, Publication, Subscription]
  source:
    - cloudnative-pg/cloudnative-pg internal/management/controller/database_controller.go
    - cloudnative-pg/cloudnative-pg api/v1/database_funcs.go
  no-pods: true
  current-when: "!status.?applied.orValue(false) || status.?observedGeneration.orValue(0) >= metadata.generation"
  ready-when: status.applied == true
  message: status.message

- group: postgresql.cnpg.io
  kind: Backup
  source:
    - cloudnative-pg/cloudnative-pg internal/controller/backup_controller.go
    - cloudnative-pg/cloudnative-pg api/v1/backup_funcs.go
  no-pods: true
  runs-once: true
  ready-when: status.phase == 'completed'
  fail-when: status.phase in ['failed', 'invalid backup definition']
  message: status.error

# Its phase says nothing of the pods, and older releases have none.
- group: postgresql.cnpg.io
  kind: Pooler
  source:
    - cloudnative-pg/cloudnative-pg internal/controller/pooler_controller.go
    - cloudnative-pg/cloudnative-pg internal/controller/pooler_status.go
  ready-when:
    - has(status.phase) || status.?instances.orValue(0) == spec.?instances.orValue(1)
    - status.?phase.orValue('active') in ['active', 'paused']
    - "!has(status.error)"
  message: [status.error, "status.phase == 'paused' ? '' : status.phaseReason"]
  also:
    resource: apps/v1/deployments
    if-present: true
    name: metadata.name

- group: postgresql.cnpg.io
  kind: ScheduledBackup
  source: cloudnative-pg/cloudnative-pg internal/controller/scheduledbackup_controller.go
  no-pods: true
  ready-when: has(status.lastCheckTime)
  fail-when: has(status.error)
  message: status.error

- group: postgresql.cnpg.io
  kind: [ImageCatalog, ClusterImageCatalog]
  source: cloudnative-pg/cloudnative-pg config/crd/bases/postgresql.cnpg.io_imagecatalogs.yaml
  never-reports: true
