# The CRDs declare conditions, which only the analyzers (off by default), ambient mode and health checks of machines write.
- group: [networking.istio.io, security.istio.io, telemetry.istio.io, extensions.istio.io]
  kind: "*"
  source: [istio/istio pilot/pkg/features/experimental.go, istio/istio manifests/charts/base/files/crd-all.gen.yaml]
  never-reports: true

# The operator in the cluster ended with Istio 1.23.
- group: install.istio.io
  kind: IstioOperator
  when: metadata.annotations['install.istio.io/ignoreReconcile'] == 'true'
  source: istio/istio operator/pkg/controller/istiocontrolplane/istiocontrolplane_controller.go
  never-reports: true

- group: install.istio.io
  kind: IstioOperator
  source: istio/istio operator/pkg/helmreconciler/reconciler.go
  ready-when: status.status == 'HEALTHY'
  message: status.componentStatus.filter(c, has(status.componentStatus[c].error)).map(c, status.componentStatus[c].error)[0]
