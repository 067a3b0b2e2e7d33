# Most errors go when another object comes: a Service, a Secret, or a proxy that includes this one or is included by it.
- group: projectcontour.io
  kind: [HTTPProxy, ExtensionService]
  source:
    - projectcontour/contour internal/status/proxystatus.go
    - projectcontour/contour internal/dag/httpproxy_processor.go
    - projectcontour/contour internal/dag/extension_processor.go
  no-pods: true
  # Old releases have no conditions.
  ready-when: conditions.Valid.status == 'True' || !has(conditions.Valid) && status.currentStatus == 'valid'
  fail-when: conditions.Valid.status == 'False' && conditions.Valid.errors.exists(e, e.type in ['RouteError', 'PrefixReplaceError', 'CORSError'])
  message:
    - "conditions.Valid.status == 'False' ? conditions.Valid.errors[0].message : ''"
    - "status.currentStatus == 'NotReconciled' ? 'no Contour has looked at it; its ingress class may be another' : ''"
    - status.description

# They declare conditions that nothing writes.
- group: projectcontour.io
  kind: [TLSCertificateDelegation, ContourConfiguration, ContourDeployment]
  source: [projectcontour/contour examples/contour/01-crds.yaml, projectcontour/contour internal/provisioner/controller/gatewayclass.go]
  never-reports: true
