# Ready is never True without pods.
- group: [k8s.mariadb.com, mariadb.mmontes.io]
  kind: [MariaDB, MaxScale]
  when: spec.replicas == 0
  source: mariadb-operator/mariadb-operator pkg/condition/ready.go
  ready-when: status.?replicas.orValue(0) == 0

# Ready is still True when no pod has been updated yet. status.replicas counts the ready pods.
- group: [k8s.mariadb.com, mariadb.mmontes.io]
  kind: [MariaDB, MaxScale]
  source:
    - mariadb-operator/mariadb-operator internal/controller/mariadb_controller_status.go
    - mariadb-operator/mariadb-operator internal/controller/maxscale_controller_status.go
    - mariadb-operator/mariadb-operator pkg/condition/ready.go
  ready-when:
    - "!has(status.replicas) || status.replicas == spec.?replicas.orValue(1)"
    - >-
      conditions.Ready.status == 'True' ||
      conditions.Ready.reason == 'Cordoned' && spec.maintenance.cordon ||
      conditions.Ready.message.endsWith(' in maintenance') && spec.servers.exists(s, s.maintenance)
    - conditions.Updated.status != 'False' || spec.updateStrategy.type in ['OnDelete', 'Never']
  message:
    - condition=Ready=False
    - condition=Updated=False

- group: [k8s.mariadb.com, mariadb.mmontes.io]
  kind: [Database, User, Grant, Connection, ExternalMariaDB]
  source:
    - mariadb-operator/mariadb-operator pkg/condition/ready.go
    - mariadb-operator/mariadb-operator internal/controller/connection_controller.go
  no-pods: true
  ready-when: condition=Ready

# With a schedule, Complete is about the last run. The reason Failed means that the schedule is not set up yet.
- group: [k8s.mariadb.com, mariadb.mmontes.io]
  kind: [Backup, PhysicalBackup, SqlJob]
  when: has(spec.schedule)
  source:
    - mariadb-operator/mariadb-operator pkg/condition/complete.go
    - mariadb-operator/mariadb-operator internal/controller/physicalbackup_controller_job.go
  ready-when: has(conditions.Complete) && conditions.Complete.reason != 'Failed'
  message: conditions.Complete

# Complete is True for a failed Job too. The reason Failed is for errors that it retries.
- group: [k8s.mariadb.com, mariadb.mmontes.io]
  kind: [Backup, PhysicalBackup, Restore, SqlJob]
  source:
    - mariadb-operator/mariadb-operator pkg/condition/complete.go
    - mariadb-operator/mariadb-operator internal/controller/sqljob_controller.go
  runs-once: true
  ready-when: condition=Complete
  fail-when: conditions.Complete.reason == 'JobFailed'
  message: conditions.Complete

# It has no controller of its own: a MariaDB that refers to it fills in the status.
- group: [k8s.mariadb.com, mariadb.mmontes.io]
  kind: PointInTimeRecovery
  source: mariadb-operator/mariadb-operator config/crd/bases/k8s.mariadb.com_pointintimerecoveries.yaml
  never-reports: true
