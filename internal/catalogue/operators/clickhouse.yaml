- group: [clickhouse.altinity.com, clickhouse-keeper.altinity.com]
  kind: [ClickHouseInstallation, ClickHouseKeeperInstallation]
  source:
    - Altinity/clickhouse-operator pkg/controller/chi/worker.go
    - Altinity/clickhouse-operator pkg/controller/chk/worker.go
    - Altinity/clickhouse-operator pkg/apis/clickhouse.altinity.com/v1/type_status.go
  # Its booleans are strings.
  paused-when: spec.suspend.matches('(?i)^(1|true|yes|on|enabled?)$')
  ready-when: status.status == 'Completed'
  fail-when: status.status == 'Aborted'
  # An error stays in the status after it has healed.
  message: "status.status == 'Aborted' ? status.error : ''"

- group: clickhouse.altinity.com
  kind: [ClickHouseInstallationTemplate, ClickHouseOperatorConfiguration]
  source: Altinity/clickhouse-operator pkg/controller/chi/controller.go
  never-reports: true
