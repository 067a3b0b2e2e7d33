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
