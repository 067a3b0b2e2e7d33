# Only the source "crd", which is off by default, writes observedGeneration, and it does so before any record is made.
- group: externaldns.k8s.io
  kind: DNSEndpoint
  source: kubernetes-sigs/external-dns source/crd.go
  never-reports: true
