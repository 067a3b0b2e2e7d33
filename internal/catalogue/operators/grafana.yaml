# Every stage is retried. The last one asks Grafana for its version, which an old pod can answer
# and an instance scaled to zero cannot. GrafanaReady exists from v5.19.
- group: grafana.integreatly.org
  kind: Grafana
  source:
    - grafana/grafana-operator controllers/grafana_controller.go
    - grafana/grafana-operator controllers/reconcilers/grafana/complete_reconciler.go
  ready-when:
    - conditions.GrafanaReady.status == 'True' || !has(conditions.GrafanaReady) && status.stage == 'complete'
    - status.?stage.orValue('complete') == 'complete'
    - status.?stageStatus.orValue('success') == 'success' || spec.deployment.spec.replicas == 0
  message: status.lastMessage
  also:
    resource: apps/v1/deployments
    if-present: true
    name: "has(spec.external) ? '' : metadata.name + '-deployment'"

# Each kind has its own condition, such as DashboardSynchronized. In older releases dashboards,
# data sources and folders have no conditions, and get a hash once they are applied.
- group: grafana.integreatly.org
  kind:
    - GrafanaAlertRuleGroup
    - GrafanaContactPoint
    - GrafanaDashboard
    - GrafanaDatasource
    - GrafanaFolder
    - GrafanaLibraryPanel
    - GrafanaManifest
    - GrafanaMuteTiming
    - GrafanaNotificationPolicy
    - GrafanaNotificationTemplate
    - GrafanaServiceAccount
  source:
    - grafana/grafana-operator controllers/controller_shared.go
    - grafana/grafana-operator controllers/dashboard_controller.go
    - grafana/grafana-operator controllers/datasource_controller.go
  no-pods: true
  ready-when:
    - >-
      !has(status.conditions) || status.conditions.exists(c,
      c.type.endsWith('Synchronized') && c.status == 'True' && c.observedGeneration >= metadata.generation)
    - has(status.conditions) || !status.?NoMatchingInstances.orValue(false)
    - has(status.conditions) || has(status.hash) && !has(status.lastMessage)
  # The other reasons include a missing Secret and a failed download, which heal.
  fail-when: conditions.InvalidSpec.reason in ['InvalidDuration', 'CyclicParent', 'FieldsMutuallyExclusive']
  stuck-when: conditions.InvalidSpec.status == 'True' && !conditions.InvalidSpec.message.matches('(?i)fetch|download|timeout|not found')
  stuck-for: 3m
  message:
    - conditions.InvalidSpec.message
    - conditions.NoMatchingInstance.message
    - conditions.NoMatchingFolder.message
    - conditions.NotificationPolicyLoopDetected.message
    - status.conditions.filter(c, c.type.endsWith('Synchronized') && c.status == 'False')[0].message
    - status.lastMessage

# A route has no controller of its own: the policy that selects it applies it.
- group: grafana.integreatly.org
  kind: GrafanaNotificationPolicyRoute
  source: grafana/grafana-operator controllers/notificationpolicy_controller.go
  never-reports: true
