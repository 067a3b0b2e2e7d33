# Gateways, their classes and routes have built-in rules. A backend's policy gets a status only while a route
# uses that backend, and only from a controller that supports it.
- group: [gateway.networking.k8s.io, gateway.networking.x-k8s.io]
  kind: [BackendTLSPolicy, BackendLBPolicy, XBackendTrafficPolicy]
  source: [kubernetes-sigs/gateway-api apis/v1/policy_types.go, envoyproxy/gateway internal/gatewayapi/runner/runner.go]
  no-pods: true
  may-not-report: true
  current-when: status.ancestors.exists(a, a.conditions.exists(c, c.observedGeneration == metadata.generation))
  ready-when: status.ancestors.all(a, a.conditions.all(c, !(c.type in ['Accepted', 'ResolvedRefs']) || c.status == 'True'))
  message: status.ancestors.map(a, a.conditions.filter(c, c.type in ['Accepted', 'ResolvedRefs'] && c.status != 'True')).filter(l, size(l) > 0)[0][0]

- group: gateway.networking.k8s.io
  kind: ReferenceGrant
  source: kubernetes-sigs/gateway-api apis/v1beta1/referencegrant_types.go
  never-reports: true
