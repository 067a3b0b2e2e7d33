- name: completed with warnings
  want: Ready
  object:
    apiVersion: velero.io/v1
    kind: Backup
    metadata: {generation: 6}
    status: {phase: Completed, warnings: 2}

- name: finalizing
  want: Progressing
  object:
    apiVersion: velero.io/v1
    kind: Backup
    metadata: {generation: 1}
    status: {phase: Finalizing}

- name: partly failed
  want: Failed
  says: with 3 error
  object:
    apiVersion: velero.io/v1
    kind: Backup
    metadata: {generation: 1}
    status: {phase: PartiallyFailed, errors: 3}

- name: failed
  want: Failed
  says: bucket is gone
  object:
    apiVersion: velero.io/v1
    kind: Backup
    metadata: {generation: 1}
    status: {phase: Failed, failureReason: the bucket is gone}

- name: no such backup
  want: Failed
  says: not found
  object:
    apiVersion: velero.io/v1
    kind: Restore
    metadata: {generation: 1}
    status: {phase: FailedValidation, validationErrors: [backup not found]}

- name: enabled
  want: Ready
  object:
    apiVersion: velero.io/v1
    kind: Schedule
    metadata: {generation: 1}
    status: {phase: Enabled}

- name: a bad schedule
  want: Failed
  says: invalid schedule
  object:
    apiVersion: velero.io/v1
    kind: Schedule
    metadata: {generation: 1}
    status: {phase: FailedValidation, validationErrors: [invalid schedule]}

- name: available
  want: Ready
  object:
    apiVersion: velero.io/v1
    kind: BackupStorageLocation
    metadata: {generation: 1}
    status: {phase: Available}

- name: unavailable
  want: Progressing
  says: access denied
  object:
    apiVersion: velero.io/v1
    kind: BackupStorageLocation
    metadata: {generation: 1}
    status: {phase: Unavailable, message: access denied}

- name: processed
  want: Ready
  object:
    apiVersion: velero.io/v1
    kind: DeleteBackupRequest
    metadata: {generation: 1}
    status: {phase: Processed}

- name: processed with an error
  want: Failed
  says: backup not found
  object:
    apiVersion: velero.io/v1
    kind: DeleteBackupRequest
    metadata: {generation: 1}
    status: {phase: Processed, errors: [backup not found]}

- name: a snapshot location
  want: Ready
  object:
    apiVersion: velero.io/v1
    kind: VolumeSnapshotLocation
    metadata: {generation: 1}
