- name: accepted
  want: Ready
  object:
    apiVersion: gateway.envoyproxy.io/v1alpha1
    kind: SecurityPolicy
    metadata: {generation: 2}
    spec: {targetRefs: [{kind: HTTPRoute, name: web}]}
    status:
      ancestors:
        - {ancestorRef: {name: edge}, conditions: [{type: Accepted, status: "True", observedGeneration: 2}, {type: Overridden, status: "True", observedGeneration: 2}]}

- name: accepted for the last spec
  want: Unobserved
  object:
    apiVersion: gateway.envoyproxy.io/v1alpha1
    kind: SecurityPolicy
    metadata: {generation: 2}
    spec: {targetRefs: [{kind: HTTPRoute, name: web}]}
    status:
      ancestors:
        - {ancestorRef: {name: edge}, conditions: [{type: Accepted, status: "True", observedGeneration: 1}]}

- name: its Secret may still come
  want: Progressing
  says: shop/users
  object:
    apiVersion: gateway.envoyproxy.io/v1alpha1
    kind: SecurityPolicy
    metadata: {generation: 2}
    spec: {targetRefs: [{kind: HTTPRoute, name: web}]}
    status:
      ancestors:
        - {ancestorRef: {name: edge}, conditions: [{type: Accepted, status: "False", reason: Invalid, message: 'secret shop/users does not exist', observedGeneration: 2}]}

- name: a patch does not apply
  want: Progressing
  says: xds resources
  object:
    apiVersion: gateway.envoyproxy.io/v1alpha1
    kind: EnvoyPatchPolicy
    metadata: {generation: 2}
    spec: {targetRef: {kind: Gateway, name: edge}}
    status:
      ancestors:
        - {ancestorRef: {name: edge}, conditions: [{type: Accepted, status: "True", observedGeneration: 2}, {type: Programmed, status: "False", reason: ResourceNotFound, message: 'Unable to find xds resources', observedGeneration: 2}]}

- name: selectors may match nothing
  want: Ready
  object:
    apiVersion: gateway.envoyproxy.io/v1alpha1
    kind: BackendTrafficPolicy
    spec: {targetSelectors: [{kind: HTTPRoute, matchLabels: {app: web}}]}

- name: nothing refers to the backend
  want: Ready
  object:
    apiVersion: gateway.envoyproxy.io/v1alpha1
    kind: Backend

- name: a policy with selectors is refused
  want: Progressing
  says: bad timeout
  object:
    apiVersion: gateway.envoyproxy.io/v1alpha1
    kind: BackendTrafficPolicy
    metadata: {generation: 2}
    spec: {targetSelectors: [{kind: HTTPRoute}]}
    status: {ancestors: [{conditions: [{type: Accepted, status: "False", message: bad timeout, observedGeneration: 2}]}]}

- name: a changed backend is refused
  want: Progressing
  says: bad address
  object:
    apiVersion: gateway.envoyproxy.io/v1alpha1
    kind: Backend
    metadata: {generation: 2}
    status: {conditions: [{type: Accepted, status: "True", observedGeneration: 1}, {type: Invalid, status: "False", message: bad address, observedGeneration: 2}]}

- name: a mended backend is accepted
  want: Ready
  object:
    apiVersion: gateway.envoyproxy.io/v1alpha1
    kind: Backend
    metadata: {generation: 2}
    status: {conditions: [{type: Accepted, status: "True", observedGeneration: 2}, {type: Invalid, status: "False", observedGeneration: 1}]}

- name: a filter
  want: Ready
  object:
    apiVersion: gateway.envoyproxy.io/v1alpha1
    kind: HTTPRouteFilter
    metadata: {generation: 2}
