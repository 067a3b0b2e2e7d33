- group: postgres-operator.crunchydata.com
  kind: PostgresCluster
  when: spec.shutdown == true
  source: CrunchyData/postgres-operator internal/controller/postgrescluster/instance.go
  ready-when: status.instances.all(i, i.?replicas.orValue(0) == 0)
  message: "'instance set ' + status.instances.filter(i, has(i.replicas))[0].name + ' still has pods'"

- group: postgres-operator.crunchydata.com
  kind: PostgresCluster
  source:
    - CrunchyData/postgres-operator internal/controller/postgrescluster/controller.go
    - CrunchyData/postgres-operator internal/controller/postgrescluster/instance.go
    - CrunchyData/postgres-operator internal/controller/postgrescluster/pgbackrest.go
    - CrunchyData/postgres-operator internal/controller/postgrescluster/pgbouncer.go
  ready-when:
    - status.instances.all(i, i.?readyReplicas.orValue(0) == i.?replicas.orValue(0))
    - status.instances.all(i, i.?updatedReplicas.orValue(0) == i.?replicas.orValue(0))
    - size(status.instances) == size(spec.instances)
    - conditions.PGBackRestoreProgressing.status != 'True'
    # A set without a name is called by its index, such as 00.
    - >-
      spec.instances.all(s, status.instances.exists(i, i.?replicas.orValue(0) == s.?replicas.orValue(1) &&
      (s.?name.orValue('') == '' ? i.name.matches('^[0-9]{2}$') : i.name == s.name)))
    - status.?proxy.?pgBouncer.?readyReplicas.orValue(0) >= spec.?proxy.?pgBouncer.?replicas.orValue(0)
  ready-after: 10s # The first counts for a new spec are from before its rollout.
  # It stops when spec.backups is removed, until an annotation allows that.
  fail-when: >-
    conditions.Progressing.status == 'False' &&
    metadata.?annotations[?'postgres-operator.crunchydata.com/authorizeBackupRemoval'].orValue('') != 'true'
  # The old restore's failure stays while its Job is being replaced.
  stuck-when: condition=PostgresDataInitialized=False
  message:
    - condition=PostgresDataInitialized=False
    - conditions.Progressing
    - conditions.PGBackRestoreProgressing
    - >-
      status.instances.filter(i, !has(i.replicas) || i.?readyReplicas.orValue(0) < i.replicas || i.?updatedReplicas.orValue(0) < i.replicas)
      .map(i, 'instance set ' + i.name + ' has ' + string(i.?replicas.orValue(0)) + ' pods: ' +
      string(i.?readyReplicas.orValue(0)) + ' ready, ' + string(i.?updatedReplicas.orValue(0)) + ' updated')[0]

- group: postgres-operator.crunchydata.com
  kind: PGUpgrade
  source: CrunchyData/postgres-operator internal/controller/pgupgrade/pgupgrade_controller.go
  runs-once: true
  # Resolved: the cluster has that version already.
  ready-when: conditions.Succeeded.status == 'True' || conditions.Progressing.reason in ['PGUpgradeCompleted', 'PGUpgradeResolved']
  fail-when:
    - condition=Succeeded=False
    - conditions.Progressing.reason == 'PGUpgradeInvalid'
  message: [conditions.Succeeded, conditions.Progressing]

- group: postgres-operator.crunchydata.com
  kind: PGAdmin
  source: CrunchyData/postgres-operator internal/controller/standalone_pgadmin/controller.go
  ready-when: has(status.observedGeneration)
  also:
    resource: apps/v1/statefulsets
    if-present: true
    name: "'pgadmin-' + metadata.uid"

# Only in version 5.
- group: postgres-operator.crunchydata.com
  kind: CrunchyBridgeCluster
  source: CrunchyData/postgres-operator internal/bridge/crunchybridgecluster/crunchybridgecluster_controller.go
  no-pods: true
  ready-when: [condition=Ready, conditions.Upgrading.status != 'True']
  fail-when:
    - conditions.Ready.reason == 'ClusterInvalid'
    - conditions.Upgrading.reason == 'UpgradeError'
  message: "conditions.Ready.status == 'True' ? conditions.Upgrading : conditions.Ready"
