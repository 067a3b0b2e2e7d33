- group: [traefik.io, traefik.containo.us]
  kind: "*"
  source: traefik/traefik pkg/provider/kubernetes/crd/client.go
  never-reports: true
