- name: Kafka is ready
  want: Ready
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: Kafka
    metadata: {generation: 2}
    status: {observedGeneration: 2, conditions: [{type: Warning, status: "True", reason: KafkaStorage}, {type: Ready, status: "True"}]}
- name: Kafka is ready for an older spec
  want: Unobserved
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: Kafka
    metadata: {generation: 2}
    status: {observedGeneration: 1, conditions: [{type: Ready, status: "True"}]}
- name: Kafka is new
  want: Progressing
  says: "being deployed"
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: Kafka
    metadata: {generation: 2}
    status: {observedGeneration: 0, conditions: [{type: NotReady, status: "True", reason: Creating, message: "Kafka cluster is being deployed"}]}
- name: Kafka has timed out
  want: Progressing
  says: "Exceeded timeout"
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: Kafka
    metadata: {generation: 2}
    status: {observedGeneration: 2, conditions: [{type: NotReady, status: "True", reason: TimeoutException, message: "Exceeded timeout"}]}
- name: Kafka is invalid
  want: Failed
  says: "listeners is missing"
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: Kafka
    metadata: {generation: 2}
    status: {observedGeneration: 2, conditions: [{type: NotReady, status: "True", reason: InvalidResourceException, message: "listeners is missing"}]}
- name: Kafka is paused
  want: Suspended
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: Kafka
    metadata: {generation: 2, annotations: {strimzi.io/pause-reconciliation: "true"}}
    status: {observedGeneration: 1, conditions: [{type: ReconciliationPaused, status: "True"}]}
- name: KafkaConnector runs
  want: Ready
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaConnector
    metadata: {generation: 2}
    status: {observedGeneration: 2, conditions: [{type: Ready, status: "True"}], connectorStatus: {connector: {state: RUNNING}}}
- name: KafkaConnector is not assigned
  want: Progressing
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaConnector
    metadata: {generation: 2}
    status: {observedGeneration: 2, conditions: [{type: Ready, status: "True"}], connectorStatus: {connector: {state: UNASSIGNED}}}
- name: KafkaConnector has failed
  want: Failed
  says: "Connector has failed"
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaConnector
    metadata: {generation: 2}
    spec: {tasksMax: 1}
    status: {observedGeneration: 2, conditions: [{type: NotReady, status: "True", reason: Throwable, message: "Connector has failed, see connectorStatus for more details."}]}
- name: KafkaConnector will be restarted
  want: Progressing
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaConnector
    metadata: {generation: 2}
    spec: {autoRestart: {enabled: true}}
    status: {observedGeneration: 2, conditions: [{type: NotReady, status: "True", reason: Throwable, message: "Connector has failed, see connectorStatus for more details."}]}
- name: KafkaConnector is paused
  want: Suspended
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaConnector
    metadata: {generation: 2, annotations: {strimzi.io/pause-reconciliation: "true"}}
    status: {observedGeneration: 1, conditions: [{type: ReconciliationPaused, status: "True"}]}
- name: KafkaTopic is ready
  want: Ready
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaTopic
    metadata: {generation: 2}
    status: {observedGeneration: 2, conditions: [{type: Ready, status: "True"}]}
- name: KafkaTopic is unmanaged
  want: Ready
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaTopic
    metadata: {generation: 2}
    status: {observedGeneration: 2, conditions: [{type: Unmanaged, status: "True"}]}
- name: KafkaTopic changes its replicas
  want: Progressing
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaTopic
    metadata: {generation: 2}
    status: {observedGeneration: 2, conditions: [{type: Ready, status: "True"}], replicasChange: {state: ongoing, targetReplicas: 3}}
- name: KafkaTopic has an error
  want: Progressing
  says: "too few brokers"
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaTopic
    metadata: {generation: 2}
    status: {observedGeneration: 2, conditions: [{type: Ready, status: "False", reason: KafkaError, message: "too few brokers"}]}
- name: KafkaTopic cannot shrink
  want: Failed
  says: "Decreasing"
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaTopic
    metadata: {generation: 2}
    status: {observedGeneration: 2, conditions: [{type: Ready, status: "False", reason: NotSupported, message: "Decreasing partitions not supported"}]}
- name: KafkaTopic is paused
  want: Suspended
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaTopic
    metadata: {generation: 2, annotations: {strimzi.io/pause-reconciliation: "true"}}
    status: {observedGeneration: 1, conditions: [{type: ReconciliationPaused, status: "True"}]}
- name: KafkaNodePool v1 is ready
  want: Ready
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaNodePool
    metadata: {generation: 2, labels: {strimzi.io/cluster: db}}
    spec: {replicas: 3}
    status: {observedGeneration: 2, replicas: 3}
  other:
    apiVersion: core.strimzi.io/v1
    kind: StrimziPodSet
    metadata: {name: db-example, generation: 2}
    status: {observedGeneration: 2, pods: 3, readyPods: 3, currentPods: 3}
- name: KafkaNodePool v1 rolls out
  want: Progressing
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaNodePool
    metadata: {generation: 2, labels: {strimzi.io/cluster: db}}
    spec: {replicas: 3}
    status: {observedGeneration: 2, replicas: 3}
  other:
    apiVersion: core.strimzi.io/v1
    kind: StrimziPodSet
    metadata: {name: db-example, generation: 2}
    status: {observedGeneration: 2, pods: 3, readyPods: 3, currentPods: 1}
- name: KafkaNodePool v1beta2 is ready
  want: Ready
  object:
    apiVersion: kafka.strimzi.io/v1beta2
    kind: KafkaNodePool
    metadata: {generation: 2, labels: {strimzi.io/cluster: db}}
    spec: {replicas: 3}
    status: {observedGeneration: 2, replicas: 3}
  other:
    apiVersion: core.strimzi.io/v1beta2
    kind: StrimziPodSet
    metadata: {name: db-example, generation: 2}
    status: {observedGeneration: 2, pods: 3, readyPods: 3, currentPods: 3}
- name: KafkaNodePool v1beta2 rolls out
  want: Progressing
  object:
    apiVersion: kafka.strimzi.io/v1beta2
    kind: KafkaNodePool
    metadata: {generation: 2, labels: {strimzi.io/cluster: db}}
    spec: {replicas: 3}
    status: {observedGeneration: 2, replicas: 3}
  other:
    apiVersion: core.strimzi.io/v1beta2
    kind: StrimziPodSet
    metadata: {name: db-example, generation: 2}
    status: {observedGeneration: 2, pods: 3, readyPods: 3, currentPods: 1}
- name: KafkaRebalance is a template
  want: Ready
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaRebalance
    metadata: {generation: 2, annotations: {strimzi.io/rebalance-template: "true"}}
- name: KafkaRebalance has a proposal
  want: Ready
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaRebalance
    metadata: {generation: 2}
    status: {observedGeneration: 2, conditions: [{type: ProposalReady, status: "True"}]}
- name: KafkaRebalance is approved
  want: Progressing
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaRebalance
    metadata: {generation: 2, annotations: {strimzi.io/rebalance: "approve"}}
    status: {observedGeneration: 2, conditions: [{type: ProposalReady, status: "True"}]}
- name: KafkaRebalance approves itself
  want: Progressing
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaRebalance
    metadata: {generation: 2, annotations: {strimzi.io/rebalance-auto-approval: "true"}}
    status: {observedGeneration: 2, conditions: [{type: ProposalReady, status: "True"}]}
- name: KafkaRebalance is done
  want: Ready
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaRebalance
    metadata: {generation: 2}
    status: {observedGeneration: 2, conditions: [{type: Ready, status: "True"}]}
- name: KafkaRebalance waits for Kafka
  want: Progressing
  says: "Kafka cluster is not Ready"
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaRebalance
    metadata: {generation: 2}
    status: {observedGeneration: 2, conditions: [{type: NotReady, status: "True", reason: RuntimeException, message: "Kafka cluster is not Ready"}]}
- name: KafkaRebalance has failed
  want: Failed
  says: "hard goal"
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaRebalance
    metadata: {generation: 2}
    status: {observedGeneration: 2, conditions: [{type: NotReady, status: "True", reason: CruiseControlRestException, message: "a hard goal is missing"}]}
- name: KafkaRebalance is paused
  want: Suspended
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaRebalance
    metadata: {generation: 2, annotations: {strimzi.io/pause-reconciliation: "true"}}
    status: {observedGeneration: 1, conditions: [{type: ReconciliationPaused, status: "True"}]}
- name: Kafka lacks a Secret for too long
  want: Failed
  says: "Secret tls"
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: Kafka
    metadata: {generation: 2}
    status: {observedGeneration: 2, conditions: [{type: NotReady, status: "True", reason: InvalidResourceException, message: "Secret tls does not exist"}]}
- name: KafkaUser is ready
  want: Ready
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaUser
    metadata: {generation: 2}
    status: {observedGeneration: 2, conditions: [{type: Ready, status: "True"}]}
- name: KafkaUser lacks its password
  want: Progressing
  says: "Secret login"
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaUser
    metadata: {generation: 2}
    status: {observedGeneration: 2, conditions: [{type: NotReady, status: "True", reason: InvalidResourceException, message: "Secret login does not exist"}]}
- name: KafkaUser has too long a name
  want: Failed
  says: "64 characters"
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaUser
    metadata: {generation: 2}
    status: {observedGeneration: 2, conditions: [{type: NotReady, status: "True", reason: InvalidResourceException, message: "only up to 64 characters"}]}
- name: KafkaUser is paused
  want: Suspended
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaUser
    metadata: {generation: 2, annotations: {strimzi.io/pause-reconciliation: "true"}}
- name: KafkaConnector is new and has failed
  want: Failed
  says: "has failed"
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaConnector
    metadata: {generation: 1}
    spec: {tasksMax: 1}
    status: {observedGeneration: 1, conditions: [{type: NotReady, status: "True", reason: Throwable, message: "Connector has failed, see connectorStatus for more details."}]}
- name: KafkaConnector is Ready with a failed task
  want: Progressing
  says: "a task has failed"
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaConnector
    metadata: {generation: 2}
    status: {observedGeneration: 2, connectorStatus: {connector: {state: RUNNING}, tasks: [{id: 0, state: FAILED}]}, conditions: [{type: Ready, status: "True"}]}
- name: KafkaRebalance is tried again after a failure
  want: Progressing
  object:
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaRebalance
    metadata: {generation: 2, annotations: {strimzi.io/rebalance: refresh}}
    status: {observedGeneration: 2, conditions: [{type: NotReady, status: "True", reason: CruiseControlRestException, message: "a hard goal is missing"}]}
