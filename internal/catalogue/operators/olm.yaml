- group: operators.coreos.com
  kind: Subscription
  source:
    - operator-framework/operator-lifecycle-manager pkg/controller/operators/catalog/operator.go
    - operator-framework/operator-lifecycle-manager pkg/controller/operators/catalog/subscription/state.go
  no-pods: true
  # An installed operator whose upgrade awaits approval is held there on purpose.
  ready-when:
    - status.state == 'AtLatestKnown' || conditions.InstallPlanPending.reason == 'RequiresApproval' && has(status.installedCSV)
    - conditions.ResolutionFailed.status != 'True'
    - conditions.BundleUnpacking.status != 'True'
    - conditions.BundleUnpackFailed.status != 'True'
  # Resolution is tried again whenever a catalog changes, so its failure does not count.
  fail-when: [condition=InstallPlanFailed, status.state == 'UpgradeFailed']
  # The condition stays until another bundle is unpacked.
  stuck-when: conditions.BundleUnpackFailed.reason == 'BundleUnpackFailed' && conditions.BundleUnpacking.status != 'True'
  stuck-for: 30s
  message:
    - conditions.InstallPlanFailed
    - conditions.BundleUnpackFailed
    - condition=ResolutionFailed
    - conditions.InstallPlanPending
  also:
    resource: operators.coreos.com/v1alpha1/clusterserviceversions
    name: status.installedCSV
    ready-when: status.phase == 'Succeeded'
    fail-when: status.reason in ['InstallComponentFailedNoRetry', 'InvalidInstallStrategy', 'InvalidInstallModes', 'InvalidWebhookDescription']
    stuck-when: status.phase == 'Failed'
    message: status.message

- group: operators.coreos.com
  kind: ClusterServiceVersion
  source: operator-framework/operator-lifecycle-manager pkg/controller/operators/olm/operator.go
  ready-when: status.phase == 'Succeeded'
  fail-when: status.reason in ['InstallComponentFailedNoRetry', 'InvalidInstallStrategy', 'InvalidInstallModes', 'InvalidWebhookDescription']
  # Otherwise it goes back to Pending when its Deployment or its OperatorGroup recovers.
  stuck-when: status.phase == 'Failed'
  message: status.message

- group: operators.coreos.com
  kind: InstallPlan
  source: operator-framework/operator-lifecycle-manager pkg/controller/operators/catalog/operator.go
  no-pods: true
  ready-when: status.phase == 'Complete'
  fail-when: status.phase == 'Failed'
  message: [status.message, conditions.Installed]
  runs-once: true

- group: operators.coreos.com
  kind: CatalogSource
  source: operator-framework/operator-lifecycle-manager pkg/controller/operators/catalog/operator.go
  ready-when: status.connectionState.lastObservedState == 'READY'
  fail-when: status.reason == 'SpecInvalidError'
  message: status.message

- group: operators.coreos.com
  kind: OperatorGroup
  when: "!has(spec.selector) || has(spec.targetNamespaces)"
  source: operator-framework/operator-lifecycle-manager pkg/controller/operators/olm/operatorgroup.go
  no-pods: true
  ready-when:
    - has(status.namespaces)
    - conditions.MultipleOperatorGroup.status != 'True'
    - "!has(spec.targetNamespaces) || spec.targetNamespaces.all(n, n in status.namespaces)"
  message: conditions.MultipleOperatorGroup

# A selector that matches no namespace leaves the status empty.
- group: operators.coreos.com
  kind: OperatorGroup
  source: operator-framework/operator-lifecycle-manager pkg/controller/operators/olm/operatorgroup.go
  no-pods: true
  may-not-report: true
  ready-when: conditions.MultipleOperatorGroup.status != 'True'

# They have no state to reach.
- group: operators.coreos.com
  kind: [OLMConfig, OperatorCondition]
  source: operator-framework/operator-lifecycle-manager pkg/controller/operators/olm/operator.go
  never-reports: true
