- name: released
  want: Ready
  object:
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "True", observedGeneration: 2}

- name: released for the last spec
  want: Unobserved
  object:
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata: {generation: 2}
    status:
      observedGeneration: 1
      conditions:
        - {type: Ready, status: "True", observedGeneration: 1}

- name: rolled back for good
  want: Failed
  says: "field is immutable"
  object:
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Stalled, status: "True", reason: RetriesExceeded, message: "Failed to upgrade after 1 attempt(s)", observedGeneration: 2}
        - {type: Ready, status: "False", reason: RollbackSucceeded, message: "rolled back", observedGeneration: 2}
        - {type: Released, status: "False", reason: UpgradeFailed, message: "field is immutable", observedGeneration: 2}

- name: an upgrade is retried
  want: Progressing
  says: "field is immutable"
  object:
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata: {generation: 2}
    status:
      observedGeneration: 1
      conditions:
        - {type: Reconciling, status: "True", reason: ProgressingWithRetry, observedGeneration: 2}
        - {type: Ready, status: "False", reason: RollbackSucceeded, message: "rolled back", observedGeneration: 2}
        - {type: Released, status: "False", reason: UpgradeFailed, message: "field is immutable", observedGeneration: 2}

- name: a test has failed
  want: Failed
  says: "pod smoke failed"
  object:
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata: {generation: 2}
    spec: {test: {enable: true}}
    status:
      observedGeneration: 2
      conditions:
        - {type: Stalled, status: "True", reason: RetriesExceeded, message: "Failed to upgrade after 1 attempt(s)", observedGeneration: 2}
        - {type: Ready, status: "False", reason: RollbackSucceeded, message: "rolled back", observedGeneration: 2}
        - {type: Released, status: "True", observedGeneration: 2}
        - {type: TestSuccess, status: "False", reason: TestFailed, message: "pod smoke failed", observedGeneration: 2}

- name: the stall was of the last spec
  want: Progressing
  says: "db is not ready"
  object:
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata: {generation: 2}
    status:
      observedGeneration: 1
      conditions:
        - {type: Stalled, status: "True", reason: RetriesExceeded, observedGeneration: 1}
        - {type: Ready, status: "False", reason: DependencyNotReady, message: "db is not ready", observedGeneration: 2}
        - {type: Released, status: "False", message: "old error", observedGeneration: 1}

- name: an old controller has given up
  want: Failed
  says: "field is immutable"
  object:
    apiVersion: helm.toolkit.fluxcd.io/v2beta1
    kind: HelmRelease
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "False", reason: InstallFailed, message: "install retries exhausted"}
        - {type: Released, status: "False", reason: InstallFailed, message: "field is immutable"}

- name: applied
  want: Ready
  object:
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: {generation: 2}
    spec: {interval: 10m}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "True", observedGeneration: 2}

- name: the build is retried soon
  want: Progressing
  says: "web.yaml is missing"
  object:
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: {generation: 2}
    spec: {interval: 1h, retryInterval: 2m}
    status:
      observedGeneration: 1
      conditions:
        - {type: Reconciling, status: "True", reason: ProgressingWithRetry, message: "Building manifests", observedGeneration: 2}
        - {type: Ready, status: "False", reason: BuildFailed, message: "web.yaml is missing", observedGeneration: 2}

- name: the build is retried in an hour
  want: Progressing
  says: "web.yaml is missing"
  object:
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: {generation: 2}
    spec: {interval: 1h}
    status:
      observedGeneration: 1
      conditions:
        - {type: Reconciling, status: "True", reason: ProgressingWithRetry, message: "Building manifests", observedGeneration: 2}
        - {type: Ready, status: "False", reason: BuildFailed, message: "web.yaml is missing", observedGeneration: 2}

- name: health checks run
  want: Progressing
  says: "health checks"
  object:
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: {generation: 2}
    spec: {interval: 1h}
    status:
      observedGeneration: 1
      conditions:
        - {type: Reconciling, status: "True", reason: Progressing, message: "Running health checks", observedGeneration: 2}
        - {type: Ready, status: "Unknown", reason: Progressing, message: "Reconciliation in progress", observedGeneration: 2}

- name: access is denied
  want: Failed
  says: "another namespace"
  object:
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: {generation: 2}
    spec: {interval: 1m}
    status:
      observedGeneration: 1
      conditions:
        - {type: Stalled, status: "True", reason: AccessDenied, message: "another namespace", observedGeneration: 2}
        - {type: Ready, status: "False", reason: AccessDenied, message: "another namespace", observedGeneration: 2}

- name: an OCI repository
  want: Ready
  object:
    apiVersion: source.toolkit.fluxcd.io/v1
    kind: HelmRepository
    metadata: {generation: 2}
    spec: {type: oci}
    status: {observedGeneration: -1}

- name: an index is not fetched yet
  want: Unobserved
  object:
    apiVersion: source.toolkit.fluxcd.io/v1
    kind: HelmRepository
    metadata: {generation: 2}
    spec: {url: charts}
    status: {observedGeneration: -1}

- name: the chart is pulled
  want: Ready
  object:
    apiVersion: source.toolkit.fluxcd.io/v1
    kind: HelmChart
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "True", observedGeneration: 2}

- name: no such version
  want: Failed
  says: "no such version"
  object:
    apiVersion: source.toolkit.fluxcd.io/v1
    kind: HelmChart
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Stalled, status: "True", reason: InvalidChartReference, message: "no such version", observedGeneration: 2}
        - {type: Ready, status: "False", reason: InvalidChartReference, message: "no such version", observedGeneration: 2}

- name: cloned
  want: Ready
  object:
    apiVersion: source.toolkit.fluxcd.io/v1
    kind: GitRepository
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "True", observedGeneration: 2}

- name: a clone is retried
  want: Progressing
  says: "authentication required"
  object:
    apiVersion: source.toolkit.fluxcd.io/v1
    kind: GitRepository
    metadata: {generation: 2}
    status:
      observedGeneration: 1
      conditions:
        - {type: Ready, status: "False", reason: GitOperationFailed, message: "authentication required", observedGeneration: 2}

- name: the URL is invalid
  want: Failed
  says: "cannot parse"
  object:
    apiVersion: source.toolkit.fluxcd.io/v1
    kind: GitRepository
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Stalled, status: "True", reason: URLInvalid, message: "cannot parse", observedGeneration: 2}
        - {type: Ready, status: "False", reason: URLInvalid, message: "cannot parse", observedGeneration: 2}

- name: generated
  want: Ready
  object:
    apiVersion: source.extensions.fluxcd.io/v1beta1
    kind: ArtifactGenerator
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Ready, status: "True", observedGeneration: 2}

- name: the generator is invalid
  want: Failed
  says: "duplicate alias"
  object:
    apiVersion: source.extensions.fluxcd.io/v1beta1
    kind: ArtifactGenerator
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Stalled, status: "True", reason: ValidationFailed, message: "duplicate alias", observedGeneration: 2}

- name: the generator is disabled
  want: Suspended
  object:
    apiVersion: source.extensions.fluxcd.io/v1beta1
    kind: ArtifactGenerator
    metadata: {annotations: {source.extensions.fluxcd.io/reconcile: disabled}}

- name: an old controller accepts an alert
  want: Ready
  object:
    apiVersion: notification.toolkit.fluxcd.io/v1beta2
    kind: Alert
    metadata: {generation: 2, finalizers: [finalizers.fluxcd.io]}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "True", observedGeneration: 2}

- name: an old controller lacks the provider
  want: Progressing
  says: "no provider"
  object:
    apiVersion: notification.toolkit.fluxcd.io/v1beta2
    kind: Alert
    metadata: {generation: 2, finalizers: [finalizers.fluxcd.io]}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "False", reason: ValidationFailed, message: "no provider", observedGeneration: 2}

- name: an old API version on a new controller
  want: Ready
  object:
    apiVersion: notification.toolkit.fluxcd.io/v1beta2
    kind: Alert
    metadata: {generation: 2}
    status: {observedGeneration: -1}

- name: a provider
  want: Ready
  object:
    apiVersion: notification.toolkit.fluxcd.io/v1beta3
    kind: Provider
    metadata: {generation: 2}
