- name: installed
  want: Ready
  object:
    apiVersion: operator.tigera.io/v1
    kind: Installation
    metadata: {generation: 2}
    status:
      variant: Calico
      conditions:
        - {type: Ready, status: "True", reason: AllObjectsAvailable, observedGeneration: 2}
        - {type: Degraded, status: "False", observedGeneration: 2}
        - {type: Progressing, status: "False", observedGeneration: 2}

- name: an old operator writes no conditions
  want: Ready
  object:
    apiVersion: operator.tigera.io/v1
    kind: Installation
    metadata: {generation: 2}
    status:
      variant: Calico

- name: ready for the last spec
  want: Unobserved
  object:
    apiVersion: operator.tigera.io/v1
    kind: Installation
    metadata: {generation: 2}
    status:
      variant: Calico
      conditions:
        - {type: Ready, status: "True", reason: AllObjectsAvailable, observedGeneration: 1}

- name: rolling out
  want: Progressing
  says: update is rolling out
  object:
    apiVersion: operator.tigera.io/v1
    kind: Installation
    metadata: {generation: 2}
    status:
      variant: Calico
      conditions:
        - {type: Ready, status: "False", reason: Unknown, observedGeneration: 2}
        - {type: Degraded, status: "False", observedGeneration: 2}
        - {type: Progressing, status: "True", reason: ResourceNotReady, message: 'DaemonSet "calico-system/calico-node" update is rolling out', observedGeneration: 2}

- name: degraded for now
  want: Progressing
  says: Waiting for Installation
  object:
    apiVersion: operator.tigera.io/v1
    kind: APIServer
    metadata: {generation: 2}
    status:
      state: Ready
      conditions:
        - {type: Ready, status: "False", reason: Unknown, observedGeneration: 2}
        - {type: Degraded, status: "True", reason: ResourceNotReady, message: 'Waiting for Installation to be ready', observedGeneration: 2}

- name: available
  want: Ready
  object:
    apiVersion: operator.tigera.io/v1
    kind: TigeraStatus
    metadata: {generation: 1}
    status:
      conditions:
        - {type: Available, status: "True", observedGeneration: 3}

- name: a pod is failing
  want: Progressing
  says: crash looping
  object:
    apiVersion: operator.tigera.io/v1
    kind: TigeraStatus
    metadata: {generation: 1}
    status:
      conditions:
        - {type: Available, status: "False", observedGeneration: 3}
        - {type: Degraded, status: "True", reason: PodFailure, message: 'a container is crash looping', observedGeneration: 3}

- name: Whisker has no status
  want: Ready
  object:
    apiVersion: operator.tigera.io/v1
    kind: Whisker

- name: a pool has no status
  want: Ready
  object:
    apiVersion: projectcalico.org/v3
    kind: IPPool
