# Statuses came with v1beta2, and are only for these kinds of parent.
- group: policy.linkerd.io
  kind: HTTPRoute
  when: >-
    !(self.apiVersion in ['policy.linkerd.io/v1alpha1', 'policy.linkerd.io/v1beta1']) &&
    spec.parentRefs.exists(p, p.kind in ['Server', 'Service', 'EgressNetwork'])
  source: linkerd/linkerd2 policy-controller/k8s/status/src/index.rs
  no-pods: true
  ready-when:
    - status.parents.all(p, p.conditions.all(c, c.status == 'True'))
    - spec.parentRefs.all(r, !(r.kind in ['Server', 'Service', 'EgressNetwork']) || status.parents.exists(p, p.parentRef.name == r.name))
  message:
    - status.parents.map(p, p.conditions.filter(c, c.status != 'True')).filter(l, size(l) > 0)[0][0]
    - "'not every parent has answered'"

- group: policy.linkerd.io
  kind: [EgressNetwork, HTTPLocalRateLimitPolicy]
  source: linkerd/linkerd2 policy-controller/k8s/status/src/index.rs
  no-pods: true
  ready-when: condition=Accepted

# An ExternalWorkload's conditions are left to whoever runs the machine. A Link's status only lists the services that it mirrors.
- group: [linkerd.io, policy.linkerd.io, workload.linkerd.io, multicluster.linkerd.io]
  kind: [ServiceProfile, Server, ServerAuthorization, AuthorizationPolicy, MeshTLSAuthentication, NetworkAuthentication, HTTPRoute,
    ExternalWorkload, Link]
  source: [linkerd/linkerd2 policy-controller/k8s/status/src/index.rs, linkerd/linkerd2 charts/linkerd-crds/templates/workload/external-workload.yaml]
  never-reports: true
