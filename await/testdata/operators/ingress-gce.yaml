- name: a backend config has no status
  want: Ready
  object:
    apiVersion: cloud.google.com/v1
    kind: BackendConfig
