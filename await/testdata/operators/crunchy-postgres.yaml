- name: PostgresCluster is ready
  want: Ready
  object:
    apiVersion: postgres-operator.crunchydata.com/v1beta1
    kind: PostgresCluster
    metadata: {generation: 2}
    spec: {instances: [{name: a, replicas: 2}]}
    status: {observedGeneration: 2, instances: [{name: "a", replicas: 2, readyReplicas: 2, updatedReplicas: 2}]}
- name: PostgresCluster has a set without a name
  want: Ready
  object:
    apiVersion: postgres-operator.crunchydata.com/v1beta1
    kind: PostgresCluster
    metadata: {generation: 2}
    spec: {instances: [{name: "", replicas: 2}]}
    status: {observedGeneration: 2, instances: [{name: "00", replicas: 2, readyReplicas: 2, updatedReplicas: 2}]}
- name: PostgresCluster rolls out
  want: Progressing
  says: "1 updated"
  object:
    apiVersion: postgres-operator.crunchydata.com/v1beta1
    kind: PostgresCluster
    metadata: {generation: 2}
    spec: {instances: [{name: a, replicas: 2}]}
    status: {observedGeneration: 2, instances: [{name: "a", replicas: 2, readyReplicas: 2, updatedReplicas: 1}]}
- name: PostgresCluster has a pod that is not ready
  want: Progressing
  object:
    apiVersion: postgres-operator.crunchydata.com/v1beta1
    kind: PostgresCluster
    metadata: {generation: 2}
    spec: {instances: [{name: a, replicas: 2}]}
    status: {observedGeneration: 2, instances: [{name: "a", replicas: 2, readyReplicas: 1, updatedReplicas: 2}]}
- name: PostgresCluster has no pods yet
  want: Progressing
  object:
    apiVersion: postgres-operator.crunchydata.com/v1beta1
    kind: PostgresCluster
    metadata: {generation: 2}
    spec: {instances: [{name: a, replicas: 2}]}
    status: {observedGeneration: 2, instances: [{name: a}]}
- name: PostgresCluster waits for PgBouncer
  want: Progressing
  object:
    apiVersion: postgres-operator.crunchydata.com/v1beta1
    kind: PostgresCluster
    metadata: {generation: 2}
    spec: {instances: [{name: a, replicas: 2}], proxy: {pgBouncer: {replicas: 1}}}
    status: {observedGeneration: 2, instances: [{name: "a", replicas: 2, readyReplicas: 2, updatedReplicas: 2}]}
- name: PostgresCluster could not be restored
  want: Failed
  says: "restore failed"
  object:
    apiVersion: postgres-operator.crunchydata.com/v1beta1
    kind: PostgresCluster
    metadata: {generation: 2}
    spec: {instances: [{name: a, replicas: 2}]}
    status: {observedGeneration: 1, conditions: [{type: PostgresDataInitialized, status: "False", reason: PGBackRestRestoreFailed, message: pgBackRest restore failed, observedGeneration: 2}]}
- name: PostgresCluster is shut down
  want: Ready
  object:
    apiVersion: postgres-operator.crunchydata.com/v1beta1
    kind: PostgresCluster
    metadata: {generation: 2}
    spec: {instances: [{name: a, replicas: 2}], shutdown: true}
    status: {observedGeneration: 2, instances: [{name: a}]}
- name: PostgresCluster shuts down
  want: Progressing
  says: "still has pods"
  object:
    apiVersion: postgres-operator.crunchydata.com/v1beta1
    kind: PostgresCluster
    metadata: {generation: 2}
    spec: {instances: [{name: a, replicas: 2}], shutdown: true}
    status: {observedGeneration: 2, instances: [{name: "a", replicas: 2, readyReplicas: 2, updatedReplicas: 2}]}
- name: PGUpgrade has succeeded
  want: Ready
  object:
    apiVersion: postgres-operator.crunchydata.com/v1beta1
    kind: PGUpgrade
    metadata: {generation: 2}
    status: {conditions: [{type: Succeeded, status: "True", reason: PGUpgradeSucceeded}]}
- name: PGUpgrade waits for the shutdown
  want: Progressing
  says: "still running"
  object:
    apiVersion: postgres-operator.crunchydata.com/v1beta1
    kind: PGUpgrade
    metadata: {generation: 2}
    status: {conditions: [{type: Progressing, status: "False", reason: PGClusterNotShutdown, message: "instances still running"}]}
- name: PGUpgrade has failed
  want: Failed
  says: "jobs failed"
  object:
    apiVersion: postgres-operator.crunchydata.com/v1beta1
    kind: PGUpgrade
    metadata: {generation: 2}
    status: {conditions: [{type: Succeeded, status: "False", reason: PGUpgradeFailed, message: "Upgrade jobs failed"}]}
- name: PGAdmin runs
  want: Ready
  object:
    apiVersion: postgres-operator.crunchydata.com/v1beta1
    kind: PGAdmin
    metadata: {generation: 2, uid: u1}
    status: {observedGeneration: 2}
  other:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: pgadmin-u1, generation: 2}
    spec: {replicas: 3, updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 2, updatedReplicas: 3, readyReplicas: 3, availableReplicas: 3}
- name: PGAdmin starts
  want: Progressing
  object:
    apiVersion: postgres-operator.crunchydata.com/v1beta1
    kind: PGAdmin
    metadata: {generation: 2, uid: u1}
    status: {observedGeneration: 2}
  other:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: pgadmin-u1, generation: 2}
    spec: {replicas: 3, updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 2, updatedReplicas: 3, readyReplicas: 0, availableReplicas: 0}
- name: CrunchyBridgeCluster is ready
  want: Ready
  object:
    apiVersion: postgres-operator.crunchydata.com/v1beta1
    kind: CrunchyBridgeCluster
    metadata: {generation: 2}
    status: {conditions: [{type: Ready, status: "True", reason: ready}, {type: Upgrading, status: "False", reason: NoUpgradesInProgress}]}
- name: CrunchyBridgeCluster is resized
  want: Progressing
  says: "a resize"
  object:
    apiVersion: postgres-operator.crunchydata.com/v1beta1
    kind: CrunchyBridgeCluster
    metadata: {generation: 2}
    status: {conditions: [{type: Ready, status: "True", reason: ready}, {type: Upgrading, status: "True", reason: resize, message: "a resize is under way"}]}
- name: CrunchyBridgeCluster is invalid
  want: Failed
  says: "no such plan"
  object:
    apiVersion: postgres-operator.crunchydata.com/v1beta1
    kind: CrunchyBridgeCluster
    metadata: {generation: 2}
    status: {conditions: [{type: Ready, status: "False", reason: ClusterInvalid, message: "no such plan"}]}
- name: PostgresCluster has lost spec.backups
  want: Failed
  says: spec.backups
  object:
    apiVersion: postgres-operator.crunchydata.com/v1beta1
    kind: PostgresCluster
    metadata: {generation: 2}
    status: {conditions: [{type: Progressing, status: "False", reason: Paused, message: fill in spec.backups, observedGeneration: 2}]}
