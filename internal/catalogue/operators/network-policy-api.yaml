# The API defines no conditions. A network plug-in may write none, or one for each zone.
- group: policy.networking.k8s.io
  kind: [AdminNetworkPolicy, BaselineAdminNetworkPolicy, ClusterNetworkPolicy]
  source:
    - kubernetes-sigs/network-policy-api apis/v1alpha1/adminnetworkpolicy_types.go
    - kubernetes-sigs/network-policy-api apis/v1alpha2/clusternetworkpolicy_types.go
  no-pods: true
  may-not-report: true
  ready-when: "!status.?conditions.orValue([]).exists(c, c.type.matches('^(Ready|Accepted)') && c.status != 'True')"
  message: status.conditions.filter(c, c.type.matches('^(Ready|Accepted)') && c.status != 'True')[0]
