- name: an endpoint has no status
  want: Ready
  object:
    apiVersion: externaldns.k8s.io/v1alpha1
    kind: DNSEndpoint
