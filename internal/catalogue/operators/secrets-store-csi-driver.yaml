- group: secrets-store.csi.x-k8s.io
  kind: SecretProviderClass
  source: kubernetes-sigs/secrets-store-csi-driver apis/v1/secretproviderclass_types.go
  never-reports: true
