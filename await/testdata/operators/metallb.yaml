- name: a pool is only stored
  want: Ready
  object:
    apiVersion: metallb.io/v1beta1
    kind: IPAddressPool
