- name: ready
  want: Ready
  object:
    apiVersion: nvidia.com/v1
    kind: ClusterPolicy
    metadata: {generation: 2}
    status:
      state: ready
      conditions:
        - {type: Ready, status: "True"}
        - {type: Error, status: "False", reason: Ready}

- name: ready, without conditions
  want: Ready
  object:
    apiVersion: nvidia.com/v1
    kind: ClusterPolicy
    metadata: {generation: 2}
    status: {state: ready}

- name: operands are starting
  want: Progressing
  says: state-driver
  object:
    apiVersion: nvidia.com/v1
    kind: ClusterPolicy
    metadata: {generation: 2}
    status:
      state: notReady
      conditions:
        - {type: Ready, status: "False", reason: Error}
        - {type: Error, status: "True", reason: OperandNotReady, message: state-driver is not ready}

- name: a second policy
  want: Failed
  object:
    apiVersion: nvidia.com/v1
    kind: ClusterPolicy
    metadata: {generation: 2}
    status: {state: ignored}

- name: drivers are turned off
  want: Ready
  object:
    apiVersion: nvidia.com/v1alpha1
    kind: NVIDIADriver
    metadata: {generation: 2}
    status:
      state: disabled
      conditions:
        - {type: Error, status: "True", reason: Reconciled}
