- group: pkg.crossplane.io
  kind: [Provider, Function, Configuration]
  source: crossplane/crossplane internal/controller/pkg/manager/reconciler.go
  # A package stays inactive only under manual activation, and nothing runs until then.
  ready-when:
    - conditions.Installed.status == 'True' || conditions.Installed.reason == 'InactivePackageRevision'
    - conditions.Healthy.status == 'True' || conditions.Installed.reason == 'InactivePackageRevision'
    - "!has(status.currentIdentifier) || status.currentIdentifier == spec['package']"
  paused-when: metadata.annotations['crossplane.io/paused'] == 'true'
  message:
    - "conditions.Installed.status != 'True' ? conditions.Installed : dyn('')"
    - "conditions.Healthy.status != 'True' ? conditions.Healthy : dyn('')"

- group: pkg.crossplane.io
  kind: [ProviderRevision, FunctionRevision, ConfigurationRevision]
  source:
    - crossplane/crossplane internal/controller/pkg/revision/reconciler.go
    - crossplane/crossplane internal/controller/pkg/runtime/reconciler.go
  # Crossplane 2 splits Healthy into RevisionHealthy and RuntimeHealthy.
  ready-when:
    - "has(conditions.RevisionHealthy) ? conditions.RevisionHealthy.status == 'True' : conditions.Healthy.status == 'True'"
    - >-
      conditions.RuntimeHealthy.status == 'True' || !has(conditions.RevisionHealthy) ||
      self.kind == 'ConfigurationRevision' || spec.desiredState == 'Inactive'
  paused-when: metadata.annotations['crossplane.io/paused'] == 'true'
  message: status.conditions.filter(c, c.status == 'False' && c.type.endsWith('Healthy'))[0]

- group: pkg.crossplane.io
  kind: Lock
  source: crossplane/crossplane internal/controller/pkg/resolver/reconciler.go
  never-reports: true

- group: apiextensions.crossplane.io
  kind: CompositeResourceDefinition
  source:
    - crossplane/crossplane internal/controller/apiextensions/definition/reconciler.go
    - crossplane/crossplane internal/controller/apiextensions/offered/reconciler.go
  no-pods: true
  ready-when:
    - condition=Established
    - "!has(spec.claimNames) || conditions.Offered.status == 'True'"

- group: apiextensions.crossplane.io
  kind: ManagedResourceDefinition
  source: crossplane/crossplane internal/controller/apiextensions/managed/reconciler.go
  no-pods: true
  ready-when: conditions.Established.status == 'True' || conditions.Established.reason == 'InactiveManagedResource'
  paused-when: metadata.annotations['crossplane.io/paused'] == 'true'
  message: conditions.Established

- group: apiextensions.crossplane.io
  kind: ManagedResourceActivationPolicy
  source: crossplane/crossplane internal/controller/apiextensions/activationpolicy/reconciler.go
  no-pods: true
  ready-when: condition=Healthy
  paused-when: metadata.annotations['crossplane.io/paused'] == 'true'

- group: [apiextensions.crossplane.io, protection.crossplane.io]
  kind: [Usage, ClusterUsage]
  source: crossplane/crossplane internal/controller/protection/usage/reconciler.go
  no-pods: true
  ready-when: condition=Ready

# Only Crossplane 2 gives a CompositionRevision a status.
- group: [apiextensions.crossplane.io, pkg.crossplane.io, secrets.crossplane.io]
  kind: [Composition, CompositionRevision, EnvironmentConfig, ControllerConfig, DeploymentRuntimeConfig, ImageConfig, StoreConfig]
  source:
    - crossplane/crossplane cluster/crds
    - crossplane/crossplane internal/controller/apiextensions/revision/reconciler.go
  never-reports: true

- group: ops.crossplane.io
  kind: Operation
  source: crossplane/crossplane internal/controller/ops/operation/reconciler.go
  ready-when: condition=Succeeded
  fail-when: condition=Succeeded=False
  message: condition=Synced=False
  runs-once: true

- group: ops.crossplane.io
  kind: [CronOperation, WatchOperation]
  source:
    - crossplane/crossplane internal/controller/ops/cronoperation/reconciler.go
    - crossplane/crossplane internal/controller/ops/watchoperation/reconciler.go
  ready-when: conditions.Scheduling.status == 'True' || conditions.Watching.status == 'True'
  fail-when: conditions.Scheduling.reason == 'ScheduleInvalid'
  paused-when: metadata.annotations['crossplane.io/paused'] == 'true'
  message: condition=Synced=False

# A ProviderConfig's status only counts its users. The names are exact, as IdentityProviderConfig is a managed resource.
- group: ["*.crossplane.io", "*.upbound.io"]
  kind: [ProviderConfig, ClusterProviderConfig, ProviderConfigUsage, ClusterProviderConfigUsage, StoreConfig]
  source: crossplane/crossplane-runtime pkg/reconciler/providerconfig/reconciler.go
  never-reports: true

# Managed resources. The groups of package metadata, function inputs, the old stacks and workloads, and Upbound's own products hold none.
- group: ["*.crossplane.io", "*.upbound.io"]
  kind: "*"
  when: "!self.apiVersion.matches('(^|[.])(apiextensions|pkg|fn|stacks|workload|spaces|dev|licensing)[.](crossplane|upbound)[.]io/')"
  source:
    - crossplane/crossplane-runtime pkg/reconciler/managed/reconciler.go
    - crossplane/upjet pkg/controller/api.go
    - crossplane/upjet pkg/controller/external.go
    - crossplane/upjet pkg/controller/external_async_tfpluginsdk.go
  no-pods: true
  # Upjet's providers work in the background, and Ready and Synced can stay true while that work runs or fails.
  ready-when:
    - condition=Ready
    - "!has(conditions.Synced) || conditions.Synced.status == 'True'"
    - conditions.AsyncOperation.status != 'False'
    - conditions.LastAsyncOperation.status != 'False'
  # Every other error is retried. This one lasts until someone removes an annotation, unless it comes of a stale cache.
  stuck-when: conditions.Synced.status == 'False' && conditions.Synced.message.contains('cannot determine creation result')
  stuck-for: 30s
  paused-when:
    - metadata.annotations['crossplane.io/paused'] == 'true'
    - size(spec.managementPolicies) == 0
  message: status.conditions.filter(c, c.status == 'False' && c.type in ['Synced', 'LastAsyncOperation'])[0]
