- group: acid.zalan.do
  kind: postgresql
  source:
    - zalando/postgres-operator pkg/cluster/cluster.go
    - zalando/postgres-operator pkg/controller/postgresql.go
  ready-when: status.PostgresClusterStatus == 'Running'
  # It looks for failed clusters only when it resyncs, every half hour.
  fail-when: status.PostgresClusterStatus in ['Invalid', 'CreateFailed', 'UpdateFailed', 'SyncFailed']
  # An update does not wait for added replicas.
  also:
    resource: apps/v1/statefulsets
    name: metadata.name
    if-present: true

- group: acid.zalan.do
  kind: [OperatorConfiguration, PostgresTeam]
  source:
    - zalando/postgres-operator manifests/operatorconfiguration.crd.yaml
    - zalando/postgres-operator manifests/postgresteam.crd.yaml
  never-reports: true
