- name: accepted
  want: Ready
  object:
    apiVersion: policy.linkerd.io/v1beta3
    kind: HTTPRoute
    metadata: {generation: 2}
    spec: {parentRefs: [{kind: Service, name: web}]}
    status:
      parents:
        - {parentRef: {kind: Service, name: web}, conditions: [{type: Accepted, status: "True"}, {type: ResolvedRefs, status: "True"}]}

- name: a backend is missing
  want: Progressing
  says: BackendNotFound
  object:
    apiVersion: policy.linkerd.io/v1beta3
    kind: HTTPRoute
    metadata: {generation: 2}
    spec: {parentRefs: [{kind: Service, name: web}]}
    status:
      parents:
        - {parentRef: {kind: Service, name: web}, conditions: [{type: Accepted, status: "True"}, {type: ResolvedRefs, status: "False", reason: BackendNotFound}]}

- name: accepted by its last parent
  want: Progressing
  says: not every parent has answered
  object:
    apiVersion: policy.linkerd.io/v1beta3
    kind: HTTPRoute
    metadata: {generation: 2}
    spec: {parentRefs: [{kind: Service, name: web}]}
    status:
      parents:
        - {parentRef: {kind: Service, name: old}, conditions: [{type: Accepted, status: "True"}]}

- name: a route of 2.12 has no status
  want: Ready
  object:
    apiVersion: policy.linkerd.io/v1beta1
    kind: HTTPRoute
    spec: {parentRefs: [{kind: Server, name: web}]}

- name: a limit is accepted
  want: Ready
  object:
    apiVersion: policy.linkerd.io/v1alpha1
    kind: HTTPLocalRateLimitPolicy
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Accepted, status: "True"}

- name: its Server is missing
  want: Progressing
  object:
    apiVersion: policy.linkerd.io/v1alpha1
    kind: HTTPLocalRateLimitPolicy
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Accepted, status: "False", reason: NoMatchingTarget}

- name: a Server has no status
  want: Ready
  object:
    apiVersion: policy.linkerd.io/v1beta3
    kind: Server
