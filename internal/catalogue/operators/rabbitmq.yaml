# Without pods, some releases never finish a pass, and old ones refuse to scale down.
- group: rabbitmq.com
  kind: RabbitmqCluster
  when: spec.replicas == 0
  source:
    - rabbitmq/cluster-operator internal/controller/rabbitmqcluster_controller.go
    - rabbitmq/cluster-operator internal/status/all_replicas_ready.go
  paused-when: metadata.labels['rabbitmq.com/pauseReconciliation'] == 'true'
  current-when: >-
    conditions.AllReplicasReady.reason == 'ScaledToZero' || conditions.ReconcileSuccess.status == 'False' ||
    status.observedGeneration >= metadata.generation
  ready-when: conditions.AllReplicasReady.reason == 'ScaledToZero' || conditions.ReconcileSuccess.status == 'True'
  fail-when: conditions.ReconcileSuccess.message.endsWith(' nodes to 0 nodes')
  message: conditions.ReconcileSuccess

# A refusal leaves observedGeneration behind: current-when lets it fail the wait.
- group: rabbitmq.com
  kind: RabbitmqCluster
  source:
    - rabbitmq/cluster-operator internal/controller/rabbitmqcluster_controller.go
    - rabbitmq/cluster-operator internal/controller/reconcile_scale_down.go
    - rabbitmq/cluster-operator internal/controller/reconcile_scale_zero.go
    - rabbitmq/cluster-operator internal/status/all_replicas_ready.go
  paused-when: metadata.labels['rabbitmq.com/pauseReconciliation'] == 'true'
  current-when: conditions.ReconcileSuccess.status == 'False' || status.observedGeneration >= metadata.generation
  ready-when:
    - condition=AllReplicasReady
    - condition=ReconcileSuccess
    - conditions.ClusterAvailable.status != 'False'
  # An error stays until the next rollout ends, so a refusal counts only if it is about this number of replicas.
  fail-when:
    - conditions.ReconcileSuccess.message.endsWith(' nodes to ' + string(spec.replicas) + ' nodes')
    - >-
      conditions.ReconcileSuccess.message.contains('when scaling from zero') &&
      !conditions.ReconcileSuccess.message.endsWith('(' + string(spec.replicas) + ')')
  message:
    - condition=ReconcileSuccess=False
    - "conditions.AllReplicasReady.status != 'True' ? conditions.AllReplicasReady : dyn('')"

- group: rabbitmq.com
  kind:
    [Binding, Exchange, Federation, OperatorPolicy, Permission, Policy, Queue,
     SchemaReplication, Shovel, SuperStream, TopicPermission, User, Vhost]
  source:
    - rabbitmq/messaging-topology-operator internal/controller/topology_controller.go
    - rabbitmq/messaging-topology-operator internal/controller/super_stream_controller.go
  no-pods: true
  ready-when: condition=Ready
  # The cluster does not admit this namespace, which is not retried.
  fail-when: conditions.Ready.message.contains('not allowed to reference')
