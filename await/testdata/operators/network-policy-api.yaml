- name: a policy has no status
  want: Ready
  object:
    apiVersion: policy.networking.k8s.io/v1alpha1
    kind: AdminNetworkPolicy
