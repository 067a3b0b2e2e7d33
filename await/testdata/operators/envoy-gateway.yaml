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
