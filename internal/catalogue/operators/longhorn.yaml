# Some settings are not applied until every volume is detached. A job's status only has its node and a count of runs.
- group: longhorn.io
  kind: [Setting, RecurringJob]
  source: [longhorn/longhorn-manager controller/setting_controller.go, longhorn/longhorn-manager controller/recurring_job_controller.go]
  never-reports: true

# Without a URL, backups are off.
- group: longhorn.io
  kind: BackupTarget
  source: longhorn/longhorn-manager controller/backup_target_controller.go
  ready-when: status.available || spec.?backupTargetURL.orValue('') == ''
  message: "conditions.Unavailable.status == 'True' ? conditions.Unavailable : dyn('')"
