- group: helm.toolkit.fluxcd.io
  kind: HelmRelease
  source:
    - fluxcd/helm-controller internal/controller/helmrelease_controller.go
    - fluxcd/helm-controller internal/reconcile/atomic_release.go
    - fluxcd/helm-controller internal/reconcile/release.go
  no-pods: true
  ready-when: condition=Ready
  fail-when:
    - condition=Stalled
    - conditions.Ready.message.endsWith(' retries exhausted') # Before Flux 2.2.
  # Stalled only counts the attempts, and after a rollback Ready tells of the rollback.
  message:
    - condition=Released=False
    - "conditions.TestSuccess.status == 'False' && !spec.?test.?ignoreFailures.orValue(false) ? conditions.TestSuccess : dyn('')"
    - conditions.Ready

- group: kustomize.toolkit.fluxcd.io
  kind: Kustomization
  source: fluxcd/kustomize-controller internal/controller/kustomization_controller.go
  no-pods: true
  ready-when: condition=Ready
  fail-when: condition=Stalled
  message: "conditions.Ready.status == 'Unknown' && conditions.Reconciling.status == 'True' ? conditions.Reconciling : conditions.Ready"

- group: source.toolkit.fluxcd.io
  kind: HelmRepository
  when: spec.type == 'oci'
  source: fluxcd/source-controller internal/controller/helmrepository_controller.go
  never-reports: true

- group: source.toolkit.fluxcd.io
  kind: HelmChart
  source: fluxcd/source-controller internal/controller/helmchart_controller.go
  no-pods: true
  ready-when: condition=Ready
  fail-when: conditions.Stalled.status == 'True' && conditions.Stalled.reason != 'InvalidChartReference'
  stuck-when: condition=Stalled
  stuck-for: 30s # An unknown version stalls it until the repository's index is fetched again.

- group: [source.toolkit.fluxcd.io, image.toolkit.fluxcd.io, notification.toolkit.fluxcd.io]
  kind: [GitRepository, OCIRepository, HelmRepository, Bucket, ExternalArtifact, ImageRepository, ImagePolicy, ImageUpdateAutomation, Receiver]
  source:
    - fluxcd/source-controller internal/reconcile/reconcile.go
    - fluxcd/image-reflector-controller internal/controller/imagerepository_controller.go
    - fluxcd/image-reflector-controller internal/controller/imagepolicy_controller.go
    - fluxcd/image-automation-controller internal/controller/imageupdateautomation_controller.go
    - fluxcd/notification-controller internal/controller/receiver_controller.go
  no-pods: true
  ready-when: condition=Ready
  fail-when: condition=Stalled

- group: source.extensions.fluxcd.io
  kind: ArtifactGenerator
  source:
    - fluxcd/source-watcher internal/controller/artifactgenerator_controller.go
    - fluxcd/source-watcher internal/controller/artifactgenerator_status.go
  no-pods: true
  ready-when: condition=Ready
  fail-when: condition=Stalled
  paused-when: metadata.annotations['source.extensions.fluxcd.io/reconcile'].matches('(?i)^disabled$')

# Since Flux 2.2 these get no status, in any API version. Only an older controller keeps its finalizer on them.
- group: notification.toolkit.fluxcd.io
  kind: [Alert, Provider]
  when: "!self.apiVersion.endsWith('/v1beta3') && 'finalizers.fluxcd.io' in metadata.finalizers"
  source: fluxcd/notification-controller internal/controller/alert_controller.go
  no-pods: true
  ready-when: condition=Ready

- group: notification.toolkit.fluxcd.io
  kind: [Alert, Provider]
  source: fluxcd/notification-controller internal/controller/alert_controller.go
  never-reports: true
