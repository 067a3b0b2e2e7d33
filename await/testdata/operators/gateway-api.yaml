- name: a grant has no status
  want: Ready
  object:
    apiVersion: gateway.networking.k8s.io/v1beta1
    kind: ReferenceGrant

- name: no route uses the backend
  want: Ready
  object:
    apiVersion: gateway.networking.k8s.io/v1
    kind: BackendTLSPolicy

- name: a policy is accepted
  want: Ready
  object:
    apiVersion: gateway.networking.k8s.io/v1
    kind: BackendTLSPolicy
    metadata: {generation: 2}
    status: {ancestors: [{conditions: [{type: Accepted, status: "True", observedGeneration: 2}]}]}

- name: the last spec was accepted
  want: Unobserved
  object:
    apiVersion: gateway.networking.k8s.io/v1
    kind: BackendTLSPolicy
    metadata: {generation: 2}
    status: {ancestors: [{conditions: [{type: Accepted, status: "True", observedGeneration: 1}]}]}

- name: its certificate is missing
  want: Progressing
  says: no such ConfigMap
  object:
    apiVersion: gateway.networking.k8s.io/v1
    kind: BackendTLSPolicy
    metadata: {generation: 2}
    status: {ancestors: [{conditions: [{type: Accepted, status: "False", message: no such ConfigMap, observedGeneration: 2}]}]}
