- name: a setting waits for volumes to be detached
  want: Progressing
  says: not applied
  object:
    apiVersion: longhorn.io/v1beta2
    kind: Setting
    metadata: {generation: 2}
    status:
      applied: false

- name: the target is available
  want: Ready
  object:
    apiVersion: longhorn.io/v1beta2
    kind: BackupTarget
    metadata: {generation: 2}
    spec: {backupTargetURL: "s3://backups@eu-west-1/"}
    status:
      available: true
      conditions:
        - {type: Unavailable, status: "False"}

- name: backups are off
  want: Ready
  object:
    apiVersion: longhorn.io/v1beta2
    kind: BackupTarget
    metadata: {generation: 2}
    spec: {backupTargetURL: ""}
    status:
      available: false
      conditions:
        - {type: Unavailable, status: "True", reason: Unavailable, message: 'backup target URL is empty'}

- name: the target cannot be reached
  want: Progressing
  says: failed to list
  object:
    apiVersion: longhorn.io/v1beta2
    kind: BackupTarget
    metadata: {generation: 2}
    spec: {backupTargetURL: "s3://backups@eu-west-1/"}
    status:
      available: false
      conditions:
        - {type: Unavailable, status: "True", reason: Unavailable, message: 'failed to list system backups'}

- name: a setting is applied
  want: Ready
  object:
    apiVersion: longhorn.io/v1beta2
    kind: Setting
    metadata: {generation: 2}
    status: {applied: true}

- name: a job has not run yet
  want: Ready
  object:
    apiVersion: longhorn.io/v1beta2
    kind: RecurringJob
    metadata: {generation: 2}
