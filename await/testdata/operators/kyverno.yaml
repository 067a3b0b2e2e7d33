- name: in the webhook
  want: Ready
  object:
    apiVersion: kyverno.io/v1
    kind: ClusterPolicy
    metadata: {generation: 1}
    status:
      conditions:
        - {type: Ready, status: "True", reason: Succeeded}

- name: ready in an old release
  want: Ready
  object:
    apiVersion: kyverno.io/v1
    kind: ClusterPolicy
    metadata: {generation: 1}
    status: {ready: true}

- name: not in the webhook yet
  want: Progressing
  says: Not Ready
  object:
    apiVersion: kyverno.io/v1
    kind: ClusterPolicy
    metadata: {generation: 1}
    status:
      conditions:
        - {type: Ready, status: "False", reason: Failed, message: "Not Ready"}

- name: the call has answered
  want: Ready
  object:
    apiVersion: kyverno.io/v2
    kind: GlobalContextEntry
    metadata: {generation: 1}
    spec: {apiCall: {urlPath: /version}}
    status: {lastRefreshTime: "2026-01-01T00:00:00Z"}

- name: the call fails
  want: Progressing
  says: forbidden
  object:
    apiVersion: kyverno.io/v2
    kind: GlobalContextEntry
    metadata: {generation: 1}
    spec: {apiCall: {urlPath: /version}}
    status:
      conditions:
        - {type: Ready, status: "False", reason: Failed, message: "forbidden"}

- name: a cache of objects
  want: Ready
  object:
    apiVersion: kyverno.io/v2
    kind: GlobalContextEntry
    metadata: {generation: 1}
    spec: {kubernetesResource: {version: v1, resource: pods}}

- name: its schedule has not fired
  want: Ready
  object:
    apiVersion: kyverno.io/v2
    kind: CleanupPolicy
    metadata: {generation: 1}

- name: configured
  want: Ready
  object:
    apiVersion: policies.kyverno.io/v1
    kind: ValidatingPolicy
    metadata: {generation: 1}
    status: {conditionStatus: {ready: true}}

- name: it lacks permissions
  want: Progressing
  says: missing permissions
  object:
    apiVersion: policies.kyverno.io/v1
    kind: NamespacedMutatingPolicy
    metadata: {generation: 1}
    status: {conditionStatus: {ready: false, conditions: [{type: RBACPermissionsGranted, status: "False", message: missing permissions}]}}
