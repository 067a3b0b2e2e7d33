- name: updated
  want: Ready
  object:
    apiVersion: pulumi.com/v1
    kind: Stack
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "True"}

- name: an early release has updated
  want: Ready
  object:
    apiVersion: pulumi.com/v1
    kind: Stack
    metadata: {generation: 2}
    status: {lastUpdate: {state: succeeded}}

- name: an update is retried
  want: Progressing
  says: "the bucket exists"
  object:
    apiVersion: pulumi.com/v1
    kind: Stack
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      lastUpdate: {generation: 2, state: failed, message: the bucket exists}
      conditions:
        - {type: Ready, status: "False"}
        - {type: Reconciling, status: "True", reason: RetryingAfterFailure, message: "1 update failure(s)"}

- name: it has given up
  want: Failed
  says: "the bucket exists"
  object:
    apiVersion: pulumi.com/v1
    kind: Stack
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      lastUpdate: {generation: 2, state: failed, message: the bucket exists}
      conditions:
        - {type: Ready, status: "False"}
        - {type: Stalled, status: "True", reason: UpdateFailed, message: "up failed 3 times"}

- name: the source is yet to come
  want: Progressing
  says: "no artifact"
  object:
    apiVersion: pulumi.com/v1
    kind: Stack
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "False"}
        - {type: Stalled, status: "True", reason: SourceUnavailable, message: "Program has no artifact"}

- name: a program
  want: Ready
  object:
    apiVersion: pulumi.com/v1
    kind: Program
    metadata: {generation: 2}

- name: the workspace is up
  want: Ready
  object:
    apiVersion: auto.pulumi.com/v1alpha1
    kind: Workspace
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "True", observedGeneration: 2}

- name: installation has failed
  want: Failed
  says: "no such package"
  object:
    apiVersion: auto.pulumi.com/v1alpha1
    kind: Workspace
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Stalled, status: "True", reason: InstallationFailed, message: "no such package", observedGeneration: 2}
        - {type: Ready, status: "False", reason: InstallationFailed, message: "no such package", observedGeneration: 2}

- name: the update has ended
  want: Ready
  object:
    apiVersion: auto.pulumi.com/v1alpha1
    kind: Update
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Complete, status: "True", observedGeneration: 2}
        - {type: Failed, status: "False", observedGeneration: 2}

- name: the update has failed
  want: Failed
  says: "the bucket exists"
  object:
    apiVersion: auto.pulumi.com/v1alpha1
    kind: Update
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      message: the bucket exists
      conditions:
        - {type: Complete, status: "True", observedGeneration: 2}
        - {type: Failed, status: "True", reason: UpdateFailed, observedGeneration: 2}

- name: its workspace has stalled
  want: Failed
  says: "no such package"
  object:
    apiVersion: pulumi.com/v1
    kind: Stack
    metadata: {generation: 2}
    status: {observedGeneration: 2, conditions: [{type: Stalled, status: "True", reason: WorkspaceFailed, message: "no such package"}]}
