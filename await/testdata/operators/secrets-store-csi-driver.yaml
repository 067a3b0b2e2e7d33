- name: a class has no status
  want: Ready
  object:
    apiVersion: secrets-store.csi.x-k8s.io/v1
    kind: SecretProviderClass
