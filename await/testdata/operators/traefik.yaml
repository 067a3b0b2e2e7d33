- name: a route has no status
  want: Ready
  object:
    apiVersion: traefik.io/v1alpha1
    kind: IngressRoute
