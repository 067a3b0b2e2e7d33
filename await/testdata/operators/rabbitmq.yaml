- name: RabbitmqCluster is ready
  want: Ready
  object:
    apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    metadata: {generation: 2}
    spec: {replicas: 3}
    status: {observedGeneration: 2, conditions: [{type: AllReplicasReady, status: "True", reason: AllPodsAreReady}, {type: ReconcileSuccess, status: "True", reason: Success}]}
- name: RabbitmqCluster is ready for an older spec
  want: Unobserved
  object:
    apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    metadata: {generation: 2}
    spec: {replicas: 3}
    status: {observedGeneration: 1, conditions: [{type: AllReplicasReady, status: "True", reason: AllPodsAreReady}, {type: ReconcileSuccess, status: "True", reason: Success}]}
- name: RabbitmqCluster lacks a pod
  want: Progressing
  says: "2/3 Pods ready"
  object:
    apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    metadata: {generation: 2}
    spec: {replicas: 3}
    status: {observedGeneration: 2, conditions: [{type: AllReplicasReady, status: "False", reason: NotAllPodsReady, message: "2/3 Pods ready"}, {type: ReconcileSuccess, status: "True", reason: Success}]}
- name: RabbitmqCluster cannot scale down
  want: Failed
  says: "5 nodes to 3"
  object:
    apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    metadata: {generation: 2}
    spec: {replicas: 3}
    status: {observedGeneration: 1, conditions: [{type: AllReplicasReady, status: "True", reason: AllPodsAreReady}, {type: ReconcileSuccess, status: "False", reason: UnsupportedOperation, message: "tried to scale cluster from 5 nodes to 3 nodes"}]}
- name: RabbitmqCluster is back at its size
  want: Progressing
  object:
    apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    metadata: {generation: 2}
    spec: {replicas: 5}
    status: {observedGeneration: 1, conditions: [{type: AllReplicasReady, status: "True", reason: AllPodsAreReady}, {type: ReconcileSuccess, status: "False", reason: UnsupportedOperation, message: "tried to scale cluster from 5 nodes to 3 nodes"}]}
- name: RabbitmqCluster cannot return from zero at another size
  want: Failed
  says: "from zero"
  object:
    apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    metadata: {generation: 2}
    spec: {replicas: 3}
    status: {observedGeneration: 1, conditions: [{type: ReconcileSuccess, status: "False", reason: UnsupportedOperation, message: "when scaling from zero, you can only restore the previous number of replicas (5)"}]}
- name: RabbitmqCluster is paused
  want: Suspended
  object:
    apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    metadata: {generation: 2, labels: {rabbitmq.com/pauseReconciliation: "true"}}
    spec: {replicas: 3}
    status: {observedGeneration: 2, conditions: [{type: AllReplicasReady, status: "True", reason: AllPodsAreReady}, {type: ReconcileSuccess, status: "True", reason: Success}]}
- name: RabbitmqCluster is scaled to zero
  want: Ready
  object:
    apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    metadata: {generation: 2}
    spec: {replicas: 0}
    status: {observedGeneration: 1, conditions: [{type: AllReplicasReady, status: "False", reason: ScaledToZero}]}
- name: RabbitmqCluster is yet to scale to zero
  want: Unobserved
  object:
    apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    metadata: {generation: 2}
    spec: {replicas: 0}
    status: {observedGeneration: 1, conditions: [{type: AllReplicasReady, status: "True", reason: AllPodsAreReady}, {type: ReconcileSuccess, status: "True", reason: Success}]}
- name: RabbitmqCluster cannot scale to zero in an old release
  want: Failed
  says: "to 0 nodes"
  object:
    apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    metadata: {generation: 2}
    spec: {replicas: 0}
    status: {observedGeneration: 1, conditions: [{type: AllReplicasReady, status: "True", reason: AllPodsAreReady}, {type: ReconcileSuccess, status: "False", reason: UnsupportedOperation, message: "tried to scale cluster from 5 nodes to 0 nodes"}]}
- name: RabbitmqCluster is paused at zero
  want: Suspended
  object:
    apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    metadata: {generation: 2, labels: {rabbitmq.com/pauseReconciliation: "true"}}
    spec: {replicas: 0}
    status: {observedGeneration: 1, conditions: [{type: AllReplicasReady, status: "True", reason: AllPodsAreReady}, {type: ReconcileSuccess, status: "True", reason: Success}]}
- name: Queue is declared
  want: Ready
  object:
    apiVersion: rabbitmq.com/v1beta1
    kind: Queue
    metadata: {generation: 2}
    status: {observedGeneration: 2, conditions: [{type: Ready, status: "True", reason: SuccessfulCreateOrUpdate}]}
- name: Queue is declared for an older spec
  want: Unobserved
  object:
    apiVersion: rabbitmq.com/v1beta1
    kind: Queue
    metadata: {generation: 2}
    status: {observedGeneration: 1, conditions: [{type: Ready, status: "True", reason: SuccessfulCreateOrUpdate}]}
- name: Queue has an error
  want: Unobserved
  says: "vhost not found"
  object:
    apiVersion: rabbitmq.com/v1beta1
    kind: Queue
    metadata: {generation: 2}
    status: {observedGeneration: 1, conditions: [{type: Ready, status: "False", reason: FailedCreateOrUpdate, message: "vhost not found"}]}
- name: Queue is in the wrong namespace
  want: Failed
  says: "not allowed"
  object:
    apiVersion: rabbitmq.com/v1beta1
    kind: Queue
    metadata: {generation: 2}
    status: {conditions: [{type: Ready, status: "False", reason: FailedCreateOrUpdate, message: "resource is not allowed to reference defined cluster reference"}]}
- name: RabbitmqCluster has no endpoints
  want: Progressing
  says: "NoEndpointsAvailable"
  object:
    apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    metadata: {generation: 2}
    spec: {replicas: 3}
    status: {observedGeneration: 2, conditions: [{type: AllReplicasReady, status: "True"}, {type: ClusterAvailable, status: "False", reason: NoEndpointsAvailable}, {type: ReconcileSuccess, status: "True"}]}
