- group: velero.io
  kind: [Backup, Restore]
  source:
    - vmware-tanzu/velero pkg/controller/backup_controller.go
    - vmware-tanzu/velero pkg/controller/restore_controller.go
    - vmware-tanzu/velero pkg/cmd/cli/backup/create.go
  no-pods: true
  ready-when: status.phase == 'Completed'
  fail-when: status.phase in ['Failed', 'PartiallyFailed', 'FailedValidation']
  message:
    - status.failureReason
    - status.validationErrors[0]
    - "status.phase + ' with ' + string(status.errors) + ' error(s)'"
  runs-once: true

- group: velero.io
  kind: Schedule
  source: vmware-tanzu/velero pkg/controller/schedule_controller.go
  no-pods: true
  ready-when: status.phase == 'Enabled'
  fail-when: status.phase == 'FailedValidation'
  message: status.validationErrors[0]

# An unavailable location is checked again every minute.
- group: velero.io
  kind: BackupStorageLocation
  source: vmware-tanzu/velero pkg/controller/backup_storage_location_controller.go
  no-pods: true
  ready-when: status.phase == 'Available'
  message: status.message

- group: velero.io
  kind: [DeleteBackupRequest, DownloadRequest, ServerStatusRequest]
  source: vmware-tanzu/velero pkg/controller/backup_deletion_controller.go
  no-pods: true
  ready-when: status.phase == 'Processed'
  fail-when: size(status.errors) > 0
  message: status.errors[0]
  runs-once: true

# Its schema has a phase that nothing sets.
- group: velero.io
  kind: VolumeSnapshotLocation
  source: vmware-tanzu/velero pkg/apis/velero/v1/volume_snapshot_location_type.go
  never-reports: true
