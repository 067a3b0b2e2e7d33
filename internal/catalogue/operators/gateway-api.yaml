# Gateways, their classes and routes have built-in rules. A backend's policy gets a status only while a route
# uses that backend, and only from a controller that supports it.
- group: [gateway.networking.k8s.io, gateway.networking.x-k8s.io]
  kind: [ReferenceGrant, BackendTLSPolicy, BackendLBPolicy, XBackendTrafficPolicy]
  source: [kubernetes-sigs/gateway-api apis/v1/policy_types.go, envoyproxy/gateway internal/gatewayapi/runner/runner.go]
  never-reports: true
