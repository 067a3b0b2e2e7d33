# A policy gets no status until its target exists. Invalid is no failure: it is also said of a Secret that has yet to come.
- group: gateway.envoyproxy.io
  kind: [SecurityPolicy, BackendTrafficPolicy, ClientTrafficPolicy, EnvoyExtensionPolicy, EnvoyPatchPolicy]
  when: has(spec.targetRef) || size(spec.targetRefs) > 0
  source:
    - envoyproxy/gateway internal/gatewayapi/status/policy.go
    - envoyproxy/gateway internal/gatewayapi/securitypolicy.go
    - envoyproxy/gateway internal/gatewayapi/status/envoypatchpolicy.go
  no-pods: true
  current-when: &current status.ancestors.exists(a, a.conditions.exists(c, c.observedGeneration == metadata.generation))
  ready-when:
    - &accepted status.ancestors.all(a, a.conditions.all(c, !(c.type in ['Accepted', 'Programmed']) || c.status == 'True'))
    - size(status.ancestors) > 0
  message: &refusal status.ancestors.map(a, a.conditions.filter(c, c.type in ['Accepted', 'Programmed'] && c.status != 'True')).filter(l, size(l) > 0)[0][0]

# A policy's selectors may match nothing. An EnvoyProxy or a Backend gets a status only while something refers to it.
- group: gateway.envoyproxy.io
  kind: [SecurityPolicy, BackendTrafficPolicy, ClientTrafficPolicy, EnvoyExtensionPolicy, EnvoyProxy]
  source: [envoyproxy/gateway internal/gatewayapi/runner/runner.go, envoyproxy/gateway internal/gatewayapi/status/envoyproxy.go]
  no-pods: true
  may-not-report: true
  current-when: *current
  ready-when: *accepted
  message: *refusal

# A refusal is a condition of another type.
- group: gateway.envoyproxy.io
  kind: Backend
  source: envoyproxy/gateway internal/gatewayapi/status/backend.go
  no-pods: true
  may-not-report: true
  ready-when: [conditions.Invalid.status != 'False', condition=Accepted]

- group: gateway.envoyproxy.io
  kind: HTTPRouteFilter
  source: envoyproxy/gateway internal/provider/kubernetes/controller.go
  never-reports: true
