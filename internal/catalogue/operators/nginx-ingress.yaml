# A warning passes if the configuration serves as written, such as with an upstream that is scaled to zero.
# It does not while a secret, a policy or a route is missing or unfit.
- group: k8s.nginx.org
  kind: [VirtualServer, VirtualServerRoute, TransportServer, Policy]
  source:
    - nginx/kubernetes-ingress internal/k8s/controller.go
    - nginx/kubernetes-ingress internal/k8s/configuration.go
    - nginx/kubernetes-ingress internal/k8s/policy.go
    - nginx/kubernetes-ingress internal/configs/virtualserver.go
  no-pods: true
  ready-when: >-
    status.state == 'Valid' || status.reason == 'AddedOrUpdatedWithWarning' &&
    !status.message.matches(' (secret|invalid|non-existent|is taken|is missing|not allowed|not yet|must be|cannot be configured)\\b')
  fail-when: status.state == 'Invalid' && status.reason == 'Rejected'
  message: status.message

- group: k8s.nginx.org
  kind: GlobalConfiguration
  source: nginx/kubernetes-ingress config/crd/bases/k8s.nginx.org_globalconfigurations.yaml
  never-reports: true
