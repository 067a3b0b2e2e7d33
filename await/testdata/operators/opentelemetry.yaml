- name: a sidecar is ready
  want: Ready
  object:
    apiVersion: opentelemetry.io/v1beta1
    kind: OpenTelemetryCollector
    metadata: {generation: 2}
    spec: {mode: sidecar}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "True", reason: Reconciled, observedGeneration: 2}

- name: a sidecar has an error that is retried
  want: Progressing
  says: forbidden
  object:
    apiVersion: opentelemetry.io/v1beta1
    kind: OpenTelemetryCollector
    metadata: {generation: 2}
    spec: {mode: sidecar}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "False", reason: ReconcileError, message: "forbidden", observedGeneration: 2}

- name: a sidecar is unmanaged
  want: Suspended
  object:
    apiVersion: opentelemetry.io/v1beta1
    kind: OpenTelemetryCollector
    metadata: {generation: 2}
    spec: {mode: sidecar, managementState: unmanaged}
    status: {version: 0.100.0}

- name: a deployment is ready
  want: Ready
  object:
    apiVersion: opentelemetry.io/v1beta1
    kind: OpenTelemetryCollector
    metadata: {generation: 2}
    spec: {mode: deployment}
    status:
      observedGeneration: 2
      scale: {replicas: 1, statusReplicas: 1/1}
      conditions:
        - {type: Ready, status: "True", reason: Reconciled, observedGeneration: 2}
  other:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: example-collector, generation: 3}
    spec: {replicas: 1}
    status: {observedGeneration: 3, replicas: 1, updatedReplicas: 1, availableReplicas: 1}

- name: a deployment still has its old pod
  want: Progressing
  object:
    apiVersion: opentelemetry.io/v1beta1
    kind: OpenTelemetryCollector
    metadata: {generation: 2}
    spec: {mode: deployment}
    status:
      observedGeneration: 2
      scale: {replicas: 1, statusReplicas: 1/1}
      conditions:
        - {type: Ready, status: "True", reason: Reconciled, observedGeneration: 2}
  other:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: example-collector, generation: 3}
    spec: {replicas: 1}
    status: {observedGeneration: 3, replicas: 2, updatedReplicas: 1, availableReplicas: 1}

- name: a deployment has an error that is retried
  want: Progressing
  says: forbidden
  object:
    apiVersion: opentelemetry.io/v1beta1
    kind: OpenTelemetryCollector
    metadata: {generation: 2}
    spec: {mode: deployment}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "False", reason: ReconcileError, message: "forbidden", observedGeneration: 2}

- name: a deployment is unmanaged
  want: Suspended
  object:
    apiVersion: opentelemetry.io/v1beta1
    kind: OpenTelemetryCollector
    metadata: {generation: 2}
    spec: {mode: deployment, managementState: unmanaged}
    status: {version: 0.100.0}

- name: a daemonset is ready
  want: Ready
  object:
    apiVersion: opentelemetry.io/v1beta1
    kind: OpenTelemetryCollector
    metadata: {generation: 2}
    spec: {mode: daemonset}
    status:
      observedGeneration: 2
      scale: {replicas: 1, statusReplicas: 1/1}
      conditions:
        - {type: Ready, status: "True", reason: Reconciled, observedGeneration: 2}
  other:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: example-collector, generation: 3}
    spec: {updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 3, desiredNumberScheduled: 1, updatedNumberScheduled: 1, numberAvailable: 1}

- name: a daemonset still has its old pod
  want: Progressing
  object:
    apiVersion: opentelemetry.io/v1beta1
    kind: OpenTelemetryCollector
    metadata: {generation: 2}
    spec: {mode: daemonset}
    status:
      observedGeneration: 2
      scale: {replicas: 1, statusReplicas: 1/1}
      conditions:
        - {type: Ready, status: "True", reason: Reconciled, observedGeneration: 2}
  other:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: example-collector, generation: 3}
    spec: {updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 3, desiredNumberScheduled: 1, updatedNumberScheduled: 0, numberAvailable: 1}

- name: a daemonset has an error that is retried
  want: Progressing
  says: forbidden
  object:
    apiVersion: opentelemetry.io/v1beta1
    kind: OpenTelemetryCollector
    metadata: {generation: 2}
    spec: {mode: daemonset}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "False", reason: ReconcileError, message: "forbidden", observedGeneration: 2}

- name: a daemonset is unmanaged
  want: Suspended
  object:
    apiVersion: opentelemetry.io/v1beta1
    kind: OpenTelemetryCollector
    metadata: {generation: 2}
    spec: {mode: daemonset, managementState: unmanaged}
    status: {version: 0.100.0}

- name: a statefulset is ready
  want: Ready
  object:
    apiVersion: opentelemetry.io/v1beta1
    kind: OpenTelemetryCollector
    metadata: {generation: 2}
    spec: {mode: statefulset}
    status:
      observedGeneration: 2
      scale: {replicas: 1, statusReplicas: 1/1}
      conditions:
        - {type: Ready, status: "True", reason: Reconciled, observedGeneration: 2}
  other:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: example-collector, generation: 3}
    spec: {replicas: 1}
    status: {observedGeneration: 3, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}

- name: a statefulset still has its old pod
  want: Progressing
  object:
    apiVersion: opentelemetry.io/v1beta1
    kind: OpenTelemetryCollector
    metadata: {generation: 2}
    spec: {mode: statefulset}
    status:
      observedGeneration: 2
      scale: {replicas: 1, statusReplicas: 1/1}
      conditions:
        - {type: Ready, status: "True", reason: Reconciled, observedGeneration: 2}
  other:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: example-collector, generation: 3}
    spec: {replicas: 1}
    status: {observedGeneration: 3, updatedReplicas: 0, readyReplicas: 1, availableReplicas: 1}

- name: a statefulset has an error that is retried
  want: Progressing
  says: forbidden
  object:
    apiVersion: opentelemetry.io/v1beta1
    kind: OpenTelemetryCollector
    metadata: {generation: 2}
    spec: {mode: statefulset}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "False", reason: ReconcileError, message: "forbidden", observedGeneration: 2}

- name: a statefulset is unmanaged
  want: Suspended
  object:
    apiVersion: opentelemetry.io/v1beta1
    kind: OpenTelemetryCollector
    metadata: {generation: 2}
    spec: {mode: statefulset, managementState: unmanaged}
    status: {version: 0.100.0}

- name: an older release has no conditions
  want: Ready
  object:
    apiVersion: opentelemetry.io/v1alpha1
    kind: OpenTelemetryCollector
    metadata: {generation: 2}
    status: {version: 0.90.0, scale: {replicas: 1, statusReplicas: 1/1}}
  other:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: example-collector, generation: 3}
    spec: {replicas: 1}
    status: {observedGeneration: 3, replicas: 1, updatedReplicas: 1, availableReplicas: 1}

- name: a replica is not ready
  want: Progressing
  says: 1/2
  object:
    apiVersion: opentelemetry.io/v1beta1
    kind: OpenTelemetryCollector
    metadata: {generation: 2}
    status: {version: 0.100.0, scale: {replicas: 2, statusReplicas: 1/2}}

- name: an allocator with a custom image has no status
  want: Ready
  object:
    apiVersion: opentelemetry.io/v1alpha1
    kind: TargetAllocator
    metadata: {generation: 2}
    spec: {image: example/allocator}
  other:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: example-targetallocator, generation: 3}
    spec: {replicas: 1}
    status: {observedGeneration: 3, replicas: 1, updatedReplicas: 1, availableReplicas: 1}

- name: an allocator is rolled out
  want: Ready
  object:
    apiVersion: opentelemetry.io/v1alpha1
    kind: TargetAllocator
    metadata: {generation: 2}
    status: {version: 0.120.0}
  other:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: example-targetallocator, generation: 3}
    spec: {replicas: 1}
    status: {observedGeneration: 3, replicas: 1, updatedReplicas: 1, availableReplicas: 1}

- name: an allocator is unmanaged
  want: Suspended
  object:
    apiVersion: opentelemetry.io/v1alpha1
    kind: TargetAllocator
    metadata: {generation: 2}
    spec: {managementState: unmanaged}

- name: a bridge is rolling
  want: Progressing
  object:
    apiVersion: opentelemetry.io/v1alpha1
    kind: OpAMPBridge
    metadata: {generation: 2}
    status: {version: 0.120.0}
  other:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: example-opamp-bridge, generation: 3}
    spec: {replicas: 1}
    status: {observedGeneration: 3, replicas: 2, updatedReplicas: 1, availableReplicas: 1}

- name: all components are ready
  want: Ready
  object:
    apiVersion: opentelemetry.io/v1alpha1
    kind: ClusterObservability
    metadata: {generation: 2}
    status: {observedGeneration: 2, phase: Ready}

- name: some components are not
  want: Progressing
  says: the agent
  object:
    apiVersion: opentelemetry.io/v1alpha1
    kind: ClusterObservability
    metadata: {generation: 2}
    status: {observedGeneration: 2, phase: Pending, message: the agent is not ready}

- name: an instrumentation has no status
  want: Ready
  object:
    apiVersion: opentelemetry.io/v1alpha1
    kind: Instrumentation
    metadata: {generation: 2}
