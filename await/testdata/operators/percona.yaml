- name: PerconaServerMongoDB is ready
  want: Ready
  object:
    apiVersion: psmdb.percona.com/v1
    kind: PerconaServerMongoDB
    metadata: {generation: 2}
    status: {observedGeneration: 2, state: ready}
- name: PerconaServerMongoDB is ready for an older spec
  want: Unobserved
  object:
    apiVersion: psmdb.percona.com/v1
    kind: PerconaServerMongoDB
    metadata: {generation: 2}
    status: {observedGeneration: 1, state: ready}
- name: PerconaServerMongoDB is yet to update
  want: Progressing
  object:
    apiVersion: psmdb.percona.com/v1
    kind: PerconaServerMongoDB
    metadata: {generation: 2}
    status: {observedGeneration: 2, state: ready, conditions: [{type: pendingSmartUpdate, status: "True"}]}
- name: PerconaServerMongoDB has an error
  want: Unobserved
  says: "no secret"
  object:
    apiVersion: psmdb.percona.com/v1
    kind: PerconaServerMongoDB
    metadata: {generation: 2}
    status: {observedGeneration: 1, state: error, conditions: [{type: error, status: "True"}], message: "Error: no secret"}
- name: PerconaServerMongoDB is stopped on purpose
  want: Ready
  object:
    apiVersion: psmdb.percona.com/v1
    kind: PerconaServerMongoDB
    metadata: {generation: 2}
    spec: {pause: true}
    status: {observedGeneration: 2, state: paused}
- name: PerconaServerMongoDBBackup is complete
  want: Ready
  object:
    apiVersion: psmdb.percona.com/v1
    kind: PerconaServerMongoDBBackup
    metadata: {generation: 2}
    status: {state: ready}
- name: PerconaServerMongoDBBackup runs
  want: Progressing
  object:
    apiVersion: psmdb.percona.com/v1
    kind: PerconaServerMongoDBBackup
    metadata: {generation: 2}
    status: {state: running}
- name: PerconaServerMongoDBBackup has failed
  want: Failed
  says: "no storage"
  object:
    apiVersion: psmdb.percona.com/v1
    kind: PerconaServerMongoDBBackup
    metadata: {generation: 2}
    status: {state: error, error: no storage}
- name: PerconaServerMongoDBClusterSync runs
  want: Ready
  object:
    apiVersion: psmdb.percona.com/v1
    kind: PerconaServerMongoDBClusterSync
    metadata: {generation: 2}
    spec: {mode: running}
    status: {state: running}
- name: PerconaServerMongoDBClusterSync lacks its target
  want: Progressing
  says: "not found"
  object:
    apiVersion: psmdb.percona.com/v1
    kind: PerconaServerMongoDBClusterSync
    metadata: {generation: 2}
    spec: {mode: running}
    status: {error: target cluster not found}
- name: PerconaXtraDBCluster is ready
  want: Ready
  object:
    apiVersion: pxc.percona.com/v1
    kind: PerconaXtraDBCluster
    metadata: {generation: 2}
    status: {observedGeneration: 2, state: ready}
- name: PerconaXtraDBCluster is ready for an older spec
  want: Unobserved
  object:
    apiVersion: pxc.percona.com/v1
    kind: PerconaXtraDBCluster
    metadata: {generation: 2}
    status: {observedGeneration: 1, state: ready}
- name: PerconaXtraDBCluster stops
  want: Progressing
  object:
    apiVersion: pxc.percona.com/v1
    kind: PerconaXtraDBCluster
    metadata: {generation: 2}
    spec: {pause: true}
    status: {observedGeneration: 2, state: stopping}
- name: PerconaXtraDBCluster has an error
  want: Unobserved
  says: "wrong options"
  object:
    apiVersion: pxc.percona.com/v1
    kind: PerconaXtraDBCluster
    metadata: {generation: 2}
    status: {observedGeneration: 1, state: error, conditions: [{type: error, status: "True"}], message: ["Error: wrong options"]}
- name: PerconaXtraDBClusterRestore has succeeded
  want: Ready
  object:
    apiVersion: pxc.percona.com/v1
    kind: PerconaXtraDBClusterRestore
    metadata: {generation: 2}
    status: {state: Succeeded}
- name: PerconaXtraDBClusterRestore runs
  want: Progressing
  object:
    apiVersion: pxc.percona.com/v1
    kind: PerconaXtraDBClusterRestore
    metadata: {generation: 2}
    status: {state: Restoring}
- name: PerconaXtraDBClusterRestore has failed
  want: Failed
  says: "no such backup"
  object:
    apiVersion: pxc.percona.com/v1
    kind: PerconaXtraDBClusterRestore
    metadata: {generation: 2}
    status: {state: Failed, comments: no such backup}
