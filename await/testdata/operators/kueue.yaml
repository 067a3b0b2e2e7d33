- name: active
  want: Ready
  object:
    apiVersion: kueue.x-k8s.io/v1beta2
    kind: ClusterQueue
    metadata: {generation: 1}
    spec: {stopPolicy: None}
    status:
      conditions:
        - {type: Active, status: "True", reason: Ready, observedGeneration: 1}

- name: its flavor is yet to come
  want: Progressing
  says: missing ResourceFlavor
  object:
    apiVersion: kueue.x-k8s.io/v1beta2
    kind: ClusterQueue
    metadata: {generation: 1}
    status:
      conditions:
        - {type: Active, status: "False", reason: FlavorNotFound, observedGeneration: 1, message: "missing ResourceFlavor"}

- name: held on purpose
  want: Ready
  object:
    apiVersion: kueue.x-k8s.io/v1beta2
    kind: ClusterQueue
    metadata: {generation: 1}
    spec: {stopPolicy: Hold}
    status:
      conditions:
        - {type: Active, status: "False", reason: Stopped, observedGeneration: 1}

- name: not held yet
  want: Progressing
  object:
    apiVersion: kueue.x-k8s.io/v1beta2
    kind: ClusterQueue
    metadata: {generation: 1}
    spec: {stopPolicy: Hold}
    status:
      conditions:
        - {type: Active, status: "True", reason: Ready, observedGeneration: 1}

- name: still active after a change
  want: Ready
  object:
    apiVersion: kueue.x-k8s.io/v1beta2
    kind: AdmissionCheck
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Active, status: "True", reason: Active, observedGeneration: 1}

- name: its parameters are missing
  want: Progressing
  says: not found
  object:
    apiVersion: kueue.x-k8s.io/v1beta2
    kind: AdmissionCheck
    metadata: {generation: 1}
    status:
      conditions:
        - {type: Active, status: "False", reason: BadParametersRef, observedGeneration: 1, message: "config not found"}

- name: still inactive after a change
  want: Progressing
  object:
    apiVersion: kueue.x-k8s.io/v1beta2
    kind: AdmissionCheck
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Active, status: "False", reason: BadParametersRef, observedGeneration: 1, message: config not found}

- name: a cohort
  want: Ready
  object:
    apiVersion: kueue.x-k8s.io/v1beta2
    kind: Cohort
    metadata: {generation: 1}
