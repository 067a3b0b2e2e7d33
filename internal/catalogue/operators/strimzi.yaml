- group: kafka.strimzi.io
  kind: [Kafka, KafkaConnect, KafkaBridge, KafkaMirrorMaker, KafkaMirrorMaker2]
  source:
    - strimzi/strimzi-kafka-operator cluster-operator/src/main/java/io/strimzi/operator/cluster/operator/assembly/KafkaAssemblyOperator.java
    - strimzi/strimzi-kafka-operator cluster-operator/src/main/java/io/strimzi/operator/cluster/operator/assembly/AbstractOperator.java
    - strimzi/strimzi-kafka-operator operator-common/src/main/java/io/strimzi/operator/common/model/StatusUtils.java
  paused-when: metadata.annotations['strimzi.io/pause-reconciliation'] == 'true'
  # A new Kafka names no generation until its first pass ends.
  current-when: status.observedGeneration >= metadata.generation || conditions.NotReady.reason == 'Creating'
  ready-when: condition=Ready
  fail-when:
    - conditions.NotReady.reason in ['InvalidConfigParameterException', 'UnsupportedKafkaVersionException', 'KafkaUpgradeException']
    - conditions.NotReady.reason == 'InvalidResourceException' && !conditions.NotReady.message.matches('(?i)secret|pool|broker')
  # A Secret or a node pool that comes later is seen at the next pass, within two minutes.
  stuck-when: conditions.NotReady.reason == 'InvalidResourceException'
  stuck-for: 150s
  message: conditions.NotReady

# Its password's Secret, or the cluster's support for ACLs, may still come.
- group: kafka.strimzi.io
  kind: KafkaUser
  source: strimzi/strimzi-kafka-operator user-operator/src/main/java/io/strimzi/operator/user/model/KafkaUserModel.java
  no-pods: true
  paused-when: metadata.annotations['strimzi.io/pause-reconciliation'] == 'true'
  ready-when: condition=Ready
  fail-when: conditions.NotReady.reason == 'InvalidResourceException' && !conditions.NotReady.message.matches('Secret|ACL|password is empty')
  message: conditions.NotReady

- group: kafka.strimzi.io
  kind: KafkaConnector
  source: strimzi/strimzi-kafka-operator cluster-operator/src/main/java/io/strimzi/operator/cluster/operator/assembly/KafkaConnectAssemblyOperator.java
  no-pods: true
  paused-when: metadata.annotations['strimzi.io/pause-reconciliation'] == 'true'
  ready-when:
    - condition=Ready
    - "!(status.?connectorStatus.?connector.?state.orValue('') in ['UNASSIGNED', 'RESTARTING', 'FAILED'])"
    - "!status.?connectorStatus.?tasks.orValue([]).exists(t, t.state == 'FAILED')"
  # The connector or a task has failed, and nothing restarts it.
  fail-when: >-
    metadata.generation == 1 && conditions.NotReady.message.contains('see connectorStatus') &&
    !(has(spec.autoRestart) && spec.autoRestart.?enabled.orValue(true))
  # After an update, the failure may be that of the last configuration until the next pass.
  stuck-when: >-
    conditions.NotReady.message.contains('see connectorStatus') &&
    !(has(spec.autoRestart) && spec.autoRestart.?enabled.orValue(true))
  stuck-for: 150s
  message:
    - conditions.NotReady
    - "status.connectorStatus.tasks.exists(t, t.state == 'FAILED') ? 'a task has failed; see status.connectorStatus' : ''"

- group: kafka.strimzi.io
  kind: KafkaTopic
  source: strimzi/strimzi-kafka-operator topic-operator/src/main/java/io/strimzi/operator/topic/BatchingTopicController.java
  no-pods: true
  paused-when: metadata.annotations['strimzi.io/pause-reconciliation'] == 'true'
  ready-when:
    - conditions.Ready.status == 'True' || conditions.Unmanaged.status == 'True'
    - "!has(status.replicasChange)"
  fail-when:
    - conditions.Ready.reason == 'NotSupported'
    # Older releases.
    - conditions.NotReady.reason in ['PartitionDecreaseException', 'ReplicationFactorChangeException']
  message:
    - status.replicasChange.message
    - conditions.NotReady
    - condition=Ready=False

# A pool has no Ready condition, and gets its status before its pods change.
- group: kafka.strimzi.io
  kind: KafkaNodePool
  when: self.apiVersion == 'kafka.strimzi.io/v1'
  source:
    - strimzi/strimzi-kafka-operator cluster-operator/src/main/java/io/strimzi/operator/cluster/operator/assembly/KafkaReconciler.java
    - strimzi/strimzi-kafka-operator cluster-operator/src/main/java/io/strimzi/operator/cluster/operator/assembly/StrimziPodSetController.java
  no-pods: true
  ready-when: status.?replicas.orValue(0) == spec.replicas
  ready-after: 10s
  also:
    resource: core.strimzi.io/v1/strimzipodsets
    name: metadata.labels['strimzi.io/cluster'] + '-' + metadata.name
    ready-when:
      - status.observedGeneration >= metadata.generation
      - status.currentPods == status.pods
      - status.readyPods == status.pods

# The same, for releases that do not serve v1.
- group: kafka.strimzi.io
  kind: KafkaNodePool
  source:
    - strimzi/strimzi-kafka-operator cluster-operator/src/main/java/io/strimzi/operator/cluster/operator/assembly/KafkaReconciler.java
    - strimzi/strimzi-kafka-operator cluster-operator/src/main/java/io/strimzi/operator/cluster/operator/assembly/StrimziPodSetController.java
  no-pods: true
  ready-when: status.?replicas.orValue(0) == spec.replicas
  ready-after: 10s
  also:
    resource: core.strimzi.io/v1beta2/strimzipodsets
    name: metadata.labels['strimzi.io/cluster'] + '-' + metadata.name
    ready-when:
      - status.observedGeneration >= metadata.generation
      - status.currentPods == status.pods
      - status.readyPods == status.pods

- group: kafka.strimzi.io
  kind: KafkaRebalance
  when: metadata.annotations['strimzi.io/rebalance-template'] == 'true'
  source: strimzi/strimzi-kafka-operator cluster-operator/src/main/java/io/strimzi/operator/cluster/operator/assembly/KafkaRebalanceAssemblyOperator.java
  never-reports: true

# A proposal is all that comes until someone approves it. The operator removes the annotation once it has acted.
- group: kafka.strimzi.io
  kind: KafkaRebalance
  source: strimzi/strimzi-kafka-operator cluster-operator/src/main/java/io/strimzi/operator/cluster/operator/assembly/KafkaRebalanceAssemblyOperator.java
  no-pods: true
  paused-when: metadata.annotations['strimzi.io/pause-reconciliation'] == 'true'
  ready-when:
    - >-
      conditions.Ready.status == 'True' || conditions.Stopped.status == 'True' ||
      conditions.ProposalReady.status == 'True' &&
      metadata.?annotations[?'strimzi.io/rebalance'].orValue('') != 'approve' &&
      metadata.?annotations[?'strimzi.io/rebalance-auto-approval'].orValue('') != 'true'
    - metadata.?annotations[?'strimzi.io/rebalance'].orValue('') != 'refresh'
  # It tries again by itself only while Kafka or Cruise Control is not there yet.
  fail-when: >-
    conditions.NotReady.status == 'True' && metadata.?annotations[?'strimzi.io/rebalance'].orValue('') != 'refresh' &&
    !(conditions.NotReady.reason + conditions.NotReady.message).matches('Retriable|is not Ready|Kafka resource lacks')
  message: [conditions.NotReady, conditions.Rebalancing, conditions.PendingProposal, conditions.ProposalReady]
