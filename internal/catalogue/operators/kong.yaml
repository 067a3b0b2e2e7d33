# The plugins declare Programmed, which only 2.11.0 wrote. An upstream policy or a facade is reported on only while something uses it.
# Consumers, groups and vaults have no entry: their Programmed came in later releases, so only the CRD tells whether to wait for it.
- group: [configuration.konghq.com, incubator.ingress-controller.konghq.com]
  kind: [KongPlugin, KongClusterPlugin, KongIngress, IngressClassParameters, KongUpstreamPolicy, KongServiceFacade]
  source:
    - Kong/kubernetes-ingress-controller hack/generators/controllers/networking/main.go
    - Kong/kubernetes-ingress-controller internal/controllers/configuration/kongupstreampolicy_utils.go
  never-reports: true
