- name: rolled out
  want: Ready
  object:
    apiVersion: monitoring.coreos.com/v1
    kind: Prometheus
    metadata: {generation: 2}
    status:
      replicas: 2
      updatedReplicas: 2
      availableReplicas: 2
      conditions:
        - {type: Available, status: "True", observedGeneration: 2}
        - {type: Reconciled, status: "True", observedGeneration: 2}
  other:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: prometheus-example, generation: 3}
    spec: {replicas: 2, updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 3, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2}

- name: scaled to zero
  want: Ready
  object:
    apiVersion: monitoring.coreos.com/v1
    kind: ThanosRuler
    metadata: {generation: 2}
    spec: {replicas: 0}
    status:
      replicas: 0
      updatedReplicas: 0
      availableReplicas: 0
      conditions:
        - {type: Available, status: "True", observedGeneration: 2}
        - {type: Reconciled, status: "True", observedGeneration: 2}
  other:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: thanos-ruler-example, generation: 3}
    spec: {replicas: 0, updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 3}

- name: pods are replaced only when deleted
  want: Ready
  object:
    apiVersion: monitoring.coreos.com/v1
    kind: Prometheus
    metadata: {generation: 2}
    spec: {updateStrategy: {type: OnDelete}}
    status:
      replicas: 2
      updatedReplicas: 0
      availableReplicas: 2
      conditions:
        - {type: Available, status: "True", observedGeneration: 2}
        - {type: Reconciled, status: "True", observedGeneration: 2}
  other:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: prometheus-example, generation: 3}
    spec: {replicas: 2, updateStrategy: {type: OnDelete}}
    status: {observedGeneration: 3, readyReplicas: 2, availableReplicas: 2}

- name: an old pod still serves
  want: Progressing
  says: updatedReplicas
  object:
    apiVersion: monitoring.coreos.com/v1
    kind: Alertmanager
    metadata: {generation: 2}
    status:
      replicas: 2
      updatedReplicas: 1
      availableReplicas: 2
      conditions:
        - {type: Available, status: "True", observedGeneration: 2}
        - {type: Reconciled, status: "True", observedGeneration: 2}

- name: the counts are from before the rollout
  want: Progressing
  object:
    apiVersion: monitoring.coreos.com/v1
    kind: Alertmanager
    metadata: {generation: 2}
    status:
      replicas: 2
      updatedReplicas: 2
      availableReplicas: 2
      conditions:
        - {type: Available, status: "True", observedGeneration: 2}
        - {type: Reconciled, status: "True", observedGeneration: 2}
  other:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: alertmanager-example, generation: 3}
    spec: {replicas: 2, updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 3, readyReplicas: 2, availableReplicas: 2}

- name: degraded
  want: Progressing
  says: SomePodsNotReady
  object:
    apiVersion: monitoring.coreos.com/v1
    kind: Prometheus
    metadata: {generation: 2}
    status:
      replicas: 2
      updatedReplicas: 2
      availableReplicas: 1
      conditions:
        - {type: Available, status: "Degraded", reason: SomePodsNotReady, message: "shard 0: pod prometheus-example-1: not scheduled", observedGeneration: 2}
        - {type: Reconciled, status: "True", observedGeneration: 2}

- name: an error is retried
  want: Progressing
  says: no such secret
  object:
    apiVersion: monitoring.coreos.com/v1
    kind: Prometheus
    metadata: {generation: 2}
    status:
      replicas: 2
      updatedReplicas: 2
      availableReplicas: 2
      conditions:
        - {type: Available, status: "True", observedGeneration: 2}
        - {type: Reconciled, status: "False", reason: ReconciliationFailed, message: "no such secret", observedGeneration: 2}

- name: about an older spec
  want: Unobserved
  object:
    apiVersion: monitoring.coreos.com/v1
    kind: Prometheus
    metadata: {generation: 3}
    status:
      replicas: 2
      updatedReplicas: 2
      availableReplicas: 2
      conditions:
        - {type: Available, status: "True", observedGeneration: 2}
        - {type: Reconciled, status: "True", observedGeneration: 2}

- name: an agent on every node
  want: Ready
  object:
    apiVersion: monitoring.coreos.com/v1alpha1
    kind: PrometheusAgent
    metadata: {generation: 2}
    spec: {mode: DaemonSet}
    status:
      conditions:
        - {type: Available, status: "False", reason: StatefulSetNotFound, observedGeneration: 2}
        - {type: Reconciled, status: "True", observedGeneration: 2}
  other:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: prom-agent-example, generation: 3}
    status: {observedGeneration: 3, desiredNumberScheduled: 3, updatedNumberScheduled: 3, numberAvailable: 3}

- name: an agent that is rolling over the nodes
  want: Progressing
  object:
    apiVersion: monitoring.coreos.com/v1alpha1
    kind: PrometheusAgent
    metadata: {generation: 2}
    spec: {mode: DaemonSet}
    status:
      conditions:
        - {type: Available, status: "False", reason: StatefulSetNotFound, observedGeneration: 2}
        - {type: Reconciled, status: "True", observedGeneration: 2}
  other:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: prom-agent-example, generation: 3}
    status: {observedGeneration: 3, desiredNumberScheduled: 3, updatedNumberScheduled: 1, numberAvailable: 3}

- name: a monitor has no status
  want: Ready
  object:
    apiVersion: monitoring.coreos.com/v1
    kind: ServiceMonitor
    metadata: {generation: 2}
