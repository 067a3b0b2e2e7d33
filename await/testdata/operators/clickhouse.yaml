- name: ClickHouseInstallation is complete after an old error
  want: Ready
  object:
    apiVersion: clickhouse.altinity.com/v1
    kind: ClickHouseInstallation
    metadata: {generation: 2}
    status: {status: Completed, error: timed out}
- name: ClickHouseInstallation is in progress
  want: Progressing
  object:
    apiVersion: clickhouse.altinity.com/v1
    kind: ClickHouseInstallation
    metadata: {generation: 2}
    status: {status: InProgress}
- name: ClickHouseInstallation is aborted
  want: Failed
  says: "FAILED to reconcile"
  object:
    apiVersion: clickhouse.altinity.com/v1
    kind: ClickHouseInstallation
    metadata: {generation: 2}
    status: {status: Aborted, error: FAILED to reconcile}
- name: ClickHouseInstallation is suspended
  want: Suspended
  object:
    apiVersion: clickhouse.altinity.com/v1
    kind: ClickHouseInstallation
    metadata: {generation: 2}
    spec: {suspend: "Yes"}
    status: {status: Completed}
- name: ClickHouseKeeperInstallation is complete
  want: Ready
  object:
    apiVersion: clickhouse-keeper.altinity.com/v1
    kind: ClickHouseKeeperInstallation
    metadata: {generation: 2}
    spec: {suspend: "no"}
    status: {status: Completed}
- name: ClickHouseInstallationTemplate never reports
  want: Ready
  object:
    apiVersion: clickhouse.altinity.com/v1
    kind: ClickHouseInstallationTemplate
    metadata: {generation: 2}
