# They declare conditions, but the API defines none, and a network plug-in need not write any.
- group: policy.networking.k8s.io
  kind: [AdminNetworkPolicy, BaselineAdminNetworkPolicy, ClusterNetworkPolicy]
  source:
    - kubernetes-sigs/network-policy-api apis/v1alpha1/adminnetworkpolicy_types.go
    - kubernetes-sigs/network-policy-api apis/v1alpha2/clusternetworkpolicy_types.go
  never-reports: true
