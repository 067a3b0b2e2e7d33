- group: [cloud.google.com, networking.gke.io]
  kind: [BackendConfig, FrontendConfig]
  source: [kubernetes/ingress-gce pkg/apis/backendconfig/v1/types.go, kubernetes/ingress-gce pkg/apis/frontendconfig/v1beta1/types.go]
  never-reports: true
