# spec.pause stops the pods. Errors are retried.
- group: psmdb.percona.com
  kind: PerconaServerMongoDB
  source: percona/percona-server-mongodb-operator pkg/controller/perconaservermongodb/status.go
  ready-when:
    - "status.state == (spec.?pause.orValue(false) ? 'paused' : 'ready')"
    - conditions.pendingSmartUpdate.status != 'True'
  message: status.message

- group: psmdb.percona.com
  kind: [PerconaServerMongoDBBackup, PerconaServerMongoDBRestore]
  source:
    - percona/percona-server-mongodb-operator pkg/controller/perconaservermongodbbackup/psmdb_backup_controller.go
    - percona/percona-server-mongodb-operator pkg/controller/perconaservermongodbrestore/psmdb_restore_controller.go
  no-pods: true
  runs-once: true
  ready-when: status.state == 'ready'
  fail-when: status.state in ['error', 'rejected']
  message: status.error

# It resumes a sync that has failed.
- group: psmdb.percona.com
  kind: PerconaServerMongoDBClusterSync
  source: percona/percona-server-mongodb-operator pkg/controller/perconaservermongodbclustersync/psmdb_clustersync_controller.go
  ready-when: status.state == spec.mode || status.state == 'idle' && spec.mode == 'paused'
  message: "has(status.state) ? '' : status.error"

- group: pxc.percona.com
  kind: PerconaXtraDBCluster
  source: percona/percona-xtradb-cluster-operator pkg/controller/pxc/status.go
  ready-when: "status.state == (spec.?pause.orValue(false) ? 'paused' : 'ready')"
  message: status.message[size(status.message) - 1]

- group: pxc.percona.com
  kind: [PerconaXtraDBClusterBackup, PerconaXtraDBClusterRestore]
  source:
    - percona/percona-xtradb-cluster-operator pkg/controller/pxcbackup/controller.go
    - percona/percona-xtradb-cluster-operator pkg/controller/pxcrestore/controller.go
  runs-once: true
  ready-when: status.state == 'Succeeded'
  fail-when: status.state == 'Failed'
  message: [status.error, status.comments]
