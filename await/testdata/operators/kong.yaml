- name: a plugin has no status
  want: Ready
  object:
    apiVersion: configuration.konghq.com/v1
    kind: KongPlugin
