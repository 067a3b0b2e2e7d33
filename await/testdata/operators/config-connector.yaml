- name: healthy, with observedGeneration left at 0
  want: Ready
  object:
    apiVersion: core.cnrm.cloud.google.com/v1beta1
    kind: ConfigConnectorContext
    metadata: {generation: 2}
    status: {healthy: true, observedGeneration: 0}

- name: healthy, without observedGeneration
  want: Ready
  object:
    apiVersion: core.cnrm.cloud.google.com/v1beta1
    kind: ConfigConnectorContext
    metadata: {generation: 2}
    status: {healthy: true}

- name: an error that is retried
  want: Progressing
  says: error during
  object:
    apiVersion: core.cnrm.cloud.google.com/v1beta1
    kind: ConfigConnectorContext
    metadata: {generation: 2}
    status: {healthy: false, observedGeneration: 0, errors: [error during reconciliation]}

- name: up to date
  want: Ready
  object:
    apiVersion: storage.cnrm.cloud.google.com/v1beta1
    kind: StorageBucket
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "True", reason: UpToDate}

- name: up to date with an older spec
  want: Unobserved
  object:
    apiVersion: storage.cnrm.cloud.google.com/v1beta1
    kind: StorageBucket
    metadata: {generation: 2}
    status:
      observedGeneration: 1
      conditions:
        - {type: Ready, status: "True", reason: UpToDate}

- name: a failed update is retried
  want: Progressing
  says: permission denied
  object:
    apiVersion: storage.cnrm.cloud.google.com/v1beta1
    kind: StorageBucket
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "False", reason: UpdateFailed, message: permission denied}

- name: actuation is paused
  want: Suspended
  object:
    apiVersion: storage.cnrm.cloud.google.com/v1beta1
    kind: StorageBucket
    metadata: {generation: 2, annotations: {cnrm.cloud.google.com/actuation-mode: Paused}}
