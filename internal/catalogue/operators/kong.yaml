# Older releases write no status. Invalid is no failure: it is also said of a Secret or a plugin that has yet to come.
- group: configuration.konghq.com
  kind: [KongConsumer, KongConsumerGroup, KongVault, KongCustomEntity]
  source:
    - Kong/kubernetes-ingress-controller hack/generators/controllers/networking/main.go
    - Kong/kubernetes-ingress-controller internal/controllers/utils/conditions.go
  no-pods: true
  may-not-report: true
  ready-when: condition=Programmed

# It is reported on only while a Service uses it.
- group: configuration.konghq.com
  kind: KongUpstreamPolicy
  source: Kong/kubernetes-ingress-controller internal/controllers/configuration/kongupstreampolicy_utils.go
  no-pods: true
  may-not-report: true
  ready-when: status.ancestors.all(a, a.conditions.all(c, c.type != 'Accepted' || c.status == 'True'))
  message: status.ancestors.map(a, a.conditions.filter(c, c.type == 'Accepted' && c.status != 'True')).filter(l, size(l) > 0)[0][0]

# It stays Pending until an Ingress uses it.
- group: incubator.ingress-controller.konghq.com
  kind: KongServiceFacade
  source: Kong/kubernetes-ingress-controller hack/generators/controllers/networking/main.go
  no-pods: true
  may-not-report: true
  ready-when: conditions.Programmed.reason != 'Invalid'

# The plugins declare Programmed, which only 2.11.0 wrote.
- group: configuration.konghq.com
  kind: [KongPlugin, KongClusterPlugin, KongIngress, IngressClassParameters]
  source: Kong/kubernetes-ingress-controller hack/generators/controllers/networking/main.go
  never-reports: true
