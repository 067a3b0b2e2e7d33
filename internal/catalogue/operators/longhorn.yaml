# Older releases give a setting no status.
- group: longhorn.io
  kind: Setting
  source: longhorn/longhorn-manager controller/setting_controller.go
  no-pods: true
  may-not-report: true
  ready-when: status.applied
  message: "'it is not applied yet; some settings wait until every volume is detached'"

# Its status only has its node and a count of runs.
- group: longhorn.io
  kind: RecurringJob
  source: longhorn/longhorn-manager controller/recurring_job_controller.go
  never-reports: true

# Without a URL, backups are off.
- group: longhorn.io
  kind: BackupTarget
  source: longhorn/longhorn-manager controller/backup_target_controller.go
  no-pods: true
  ready-when: status.available || spec.?backupTargetURL.orValue('') == ''
  message: condition=Unavailable
