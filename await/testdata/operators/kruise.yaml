- name: all clones are updated
  want: Ready
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: CloneSet
    metadata: {generation: 2}
    spec: {replicas: 4}
    status: {observedGeneration: 2, replicas: 4, availableReplicas: 4, updatedReadyReplicas: 4, expectedUpdatedReplicas: 4}

- name: clones are being updated
  want: Progressing
  says: "1 updated"
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: CloneSet
    metadata: {generation: 2}
    spec: {replicas: 4}
    status: {observedGeneration: 2, replicas: 4, availableReplicas: 4, updatedReadyReplicas: 1, expectedUpdatedReplicas: 4}

- name: the partition is reached
  want: Ready
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: CloneSet
    metadata: {generation: 2}
    spec: {replicas: 4, updateStrategy: {partition: 50%}}
    status: {observedGeneration: 2, replicas: 4, availableReplicas: 4, updatedReadyReplicas: 2, expectedUpdatedReplicas: 2}

- name: the partition keeps all
  want: Ready
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: CloneSet
    metadata: {generation: 2}
    spec: {replicas: 4, updateStrategy: {partition: 100%}}
    status: {observedGeneration: 2, replicas: 4, availableReplicas: 4, updatedReadyReplicas: 0}

- name: an old release is updating
  want: Progressing
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: CloneSet
    metadata: {generation: 2}
    spec: {replicas: 4, updateStrategy: {partition: 0}}
    status: {observedGeneration: 2, replicas: 4, availableReplicas: 4, updatedReadyReplicas: 1}

- name: no clones
  want: Ready
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: CloneSet
    metadata: {generation: 2}
    spec: {replicas: 0}
    status: {observedGeneration: 2, replicas: 0, availableReplicas: 0, updatedReadyReplicas: 0}

- name: the update is paused
  want: Suspended
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: CloneSet
    metadata: {generation: 2}
    spec: {replicas: 4, updateStrategy: {paused: true}}
    status: {observedGeneration: 2, replicas: 4, availableReplicas: 4, updatedReadyReplicas: 1, expectedUpdatedReplicas: 4}

- name: the deadline has passed
  want: Failed
  says: "timed out"
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: CloneSet
    metadata: {generation: 2}
    spec: {replicas: 4}
    status: {observedGeneration: 2, replicas: 4, availableReplicas: 4, updatedReadyReplicas: 1, expectedUpdatedReplicas: 4, conditions: [{type: Progressing, status: "False", reason: ProgressDeadlineExceeded, message: "timed out"}]}

- name: ordinals above the partition are updated
  want: Ready
  object:
    apiVersion: apps.kruise.io/v1beta1
    kind: StatefulSet
    metadata: {generation: 2}
    spec: {replicas: 3, updateStrategy: {rollingUpdate: {partition: 2}}}
    status: {observedGeneration: 2, replicas: 3, readyReplicas: 3, availableReplicas: 3, updatedReplicas: 1}

- name: ordinals are being updated
  want: Progressing
  object:
    apiVersion: apps.kruise.io/v1beta1
    kind: StatefulSet
    metadata: {generation: 2}
    spec: {replicas: 3}
    status: {observedGeneration: 2, replicas: 3, readyReplicas: 3, availableReplicas: 3, updatedReplicas: 1}

- name: a pod cannot be updated
  want: Progressing
  says: "over quota"
  object:
    apiVersion: apps.kruise.io/v1beta1
    kind: StatefulSet
    metadata: {generation: 2}
    spec: {replicas: 3}
    status: {observedGeneration: 2, replicas: 3, readyReplicas: 3, availableReplicas: 3, updatedReplicas: 1, conditions: [{type: FailedUpdatePod, status: "True", message: "over quota"}]}

- name: the StatefulSet is paused
  want: Suspended
  object:
    apiVersion: apps.kruise.io/v1beta1
    kind: StatefulSet
    metadata: {generation: 2}
    spec: {replicas: 3, updateStrategy: {rollingUpdate: {paused: true}}}
    status: {observedGeneration: 2, replicas: 3, readyReplicas: 3, availableReplicas: 3, updatedReplicas: 1}

- name: all nodes are updated
  want: Ready
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: DaemonSet
    metadata: {generation: 2}
    spec: {updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 2, desiredNumberScheduled: 10, numberAvailable: 10, updatedNumberScheduled: 10}

- name: a quarter of the nodes is kept
  want: Ready
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: DaemonSet
    metadata: {generation: 2}
    spec: {updateStrategy: {rollingUpdate: {partition: 25%}}}
    status: {observedGeneration: 2, desiredNumberScheduled: 10, numberAvailable: 10, updatedNumberScheduled: 8}

- name: one node is left to update
  want: Progressing
  says: "7 updated"
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: DaemonSet
    metadata: {generation: 2}
    spec: {updateStrategy: {rollingUpdate: {partition: 25%}}}
    status: {observedGeneration: 2, desiredNumberScheduled: 10, numberAvailable: 10, updatedNumberScheduled: 7}

- name: the DaemonSet is paused
  want: Suspended
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: DaemonSet
    metadata: {generation: 2}
    spec: {updateStrategy: {rollingUpdate: {paused: true}}}
    status: {observedGeneration: 2, desiredNumberScheduled: 10, numberAvailable: 10, updatedNumberScheduled: 7}

- name: no pod matches
  want: Ready
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: SidecarSet
    metadata: {generation: 2}
    spec: {updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 2, matchedPods: 0}

- name: sidecars are being updated
  want: Progressing
  says: "1 updated"
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: SidecarSet
    metadata: {generation: 2}
    spec: {updateStrategy: {partition: 50%}}
    status: {observedGeneration: 2, matchedPods: 4, updatedReadyPods: 1}

- name: sidecars are left alone
  want: Ready
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: SidecarSet
    metadata: {generation: 2}
    spec: {updateStrategy: {type: NotUpdate}}
    status: {observedGeneration: 2, matchedPods: 4, updatedReadyPods: 1}

- name: the SidecarSet is paused
  want: Suspended
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: SidecarSet
    metadata: {generation: 2}
    spec: {updateStrategy: {paused: true}}
    status: {observedGeneration: 2, matchedPods: 4, updatedReadyPods: 1}

- name: all subsets are updated
  want: Ready
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: UnitedDeployment
    metadata: {generation: 2}
    spec: {replicas: 4}
    status: {observedGeneration: 2, replicas: 4, readyReplicas: 4, updatedReadyReplicas: 4}

- name: subsets are being updated
  want: Progressing
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: UnitedDeployment
    metadata: {generation: 2}
    spec: {replicas: 4}
    status: {observedGeneration: 2, replicas: 4, readyReplicas: 4, updatedReadyReplicas: 2}

- name: a subset has a fault
  want: Progressing
  says: "over quota"
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: UnitedDeployment
    metadata: {generation: 2}
    spec: {replicas: 4}
    status: {observedGeneration: 2, replicas: 4, readyReplicas: 4, updatedReadyReplicas: 2, conditions: [{type: SubsetFailure, status: "True", message: "over quota"}]}

- name: it has run on all nodes
  want: Ready
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: BroadcastJob
    metadata: {generation: 2}
    status: {phase: completed, desired: 3, succeeded: 3, failed: 0}

- name: it awaits new nodes
  want: Ready
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: BroadcastJob
    metadata: {generation: 2}
    spec: {completionPolicy: {type: Never}}
    status: {phase: running, desired: 3, succeeded: 3, failed: 0}

- name: it runs
  want: Progressing
  says: "1 succeeded"
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: BroadcastJob
    metadata: {generation: 2}
    status: {phase: running, desired: 3, succeeded: 1, failed: 0}

- name: it has failed on one node
  want: Failed
  says: "1 failed"
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: BroadcastJob
    metadata: {generation: 2}
    status: {phase: completed, desired: 3, succeeded: 2, failed: 1}

- name: pulled
  want: Ready
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: ImagePullJob
    metadata: {generation: 2}
    status: {startTime: "2026-01-01T00:00:00Z", desired: 2, succeeded: 2}

- name: pulling
  want: Progressing
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: ImagePullJob
    metadata: {generation: 2}
    status: {startTime: "2026-01-01T00:00:00Z", desired: 2, succeeded: 1}

- name: a pull has failed
  want: Failed
  says: "node-b"
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: ImagePullJob
    metadata: {generation: 2}
    status: {startTime: "2026-01-01T00:00:00Z", desired: 2, succeeded: 1, failed: 1, failedNodes: [node-b], completionTime: "2026-01-01T00:05:00Z"}

- name: recreated
  want: Ready
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: ContainerRecreateRequest
    metadata: {generation: 2}
    status: {phase: Completed, containerRecreateStates: [{name: web, phase: Succeeded}]}

- name: recreating
  want: Progressing
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: ContainerRecreateRequest
    metadata: {generation: 2}
    status: {phase: Recreating}

- name: not recreated
  want: Failed
  says: "cannot stop it"
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: ContainerRecreateRequest
    metadata: {generation: 2}
    status: {phase: Completed, containerRecreateStates: [{name: web, phase: Failed, message: cannot stop it}]}

- name: the containers have run
  want: Ready
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: EphemeralJob
    metadata: {generation: 2}
    status: {phase: Succeeded}

- name: the containers have failed
  want: Failed
  says: "deadline"
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: EphemeralJob
    metadata: {generation: 2}
    status:
      phase: Failed
      conditions:
        - {type: JobFailed, status: "True", message: "past the deadline"}

- name: distributed
  want: Ready
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: ResourceDistribution
    metadata: {generation: 2}
    status: {observedGeneration: 2, desired: 2, succeeded: 2}

- name: a namespace is missing
  want: Progressing
  says: "namespace not found"
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: ResourceDistribution
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      desired: 2
      succeeded: 1
      conditions:
        - {type: NamespaceNotExists, status: "True", reason: namespace not found}

- name: a schedule
  want: Ready
  object:
    apiVersion: apps.kruise.io/v1alpha1
    kind: AdvancedCronJob
    metadata: {generation: 2}
