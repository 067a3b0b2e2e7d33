# Old releases have status.ready and no condition.
- group: kyverno.io
  kind: [ClusterPolicy, Policy]
  source: [kyverno/kyverno pkg/controllers/webhook/controller.go, kyverno/kyverno api/kyverno/v1/policy_status.go]
  no-pods: true
  ready-when: conditions.Ready.status == 'True' || !has(conditions.Ready) && status.ready == true
  message: conditions.Ready

- group: kyverno.io
  kind: GlobalContextEntry
  when: has(spec.apiCall)
  source: kyverno/kyverno pkg/globalcontext/externalapi/entry.go
  no-pods: true
  ready-when:
    - has(status.lastRefreshTime)
    - conditions.Ready.status != 'False'
  message: conditions.Ready

# A cleanup policy has no status until its schedule fires. An entry that caches Kubernetes objects gets none.
- group: [kyverno.io, policies.kyverno.io]
  kind: [CleanupPolicy, ClusterCleanupPolicy, DeletingPolicy, NamespacedDeletingPolicy, GlobalContextEntry, PolicyException]
  source: [kyverno/kyverno pkg/controllers/cleanup/controller.go, kyverno/kyverno pkg/controllers/deleting/controller.go]
  never-reports: true

- group: policies.kyverno.io
  kind: ["*ValidatingPolicy", "*MutatingPolicy", "*GeneratingPolicy"]
  source: [kyverno/kyverno pkg/controllers/policystatus/controller.go, kyverno/kyverno pkg/controllers/policystatus/vpol.go]
  no-pods: true
  ready-when: status.conditionStatus.ready == true
  message: status.conditionStatus.conditions.filter(c, c.status != 'True')[0].message
