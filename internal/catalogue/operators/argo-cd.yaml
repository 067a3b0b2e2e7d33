- group: argoproj.io
  kind: Application
  source:
    - argoproj/argo-cd controller/appcontroller.go
    - argoproj/argo-cd controller/state.go
    - argoproj/argo-cd util/argo/argo.go
    - argoproj/argo-cd pkg/apis/application/v1alpha1/types.go
  no-pods: true
  paused-when: metadata.annotations['argocd.argoproj.io/skip-reconcile'].matches('^(1|t|T|true|True|TRUE)$')
  # sync.comparedTo is a copy of the destination and the sources. A rejected spec is never copied.
  outdated-when:
    - >-
      !has(conditions.InvalidSpecError) && !has(conditions.UnknownError) && !status.sync.comparedTo.includes(
      size(spec.?sources.orValue([])) > 0 ? {'destination': spec.?destination.orValue({}), 'sources': spec.sources} :
      {'destination': spec.?destination.orValue({}), 'source': spec.?source.orValue({})})
    - "!has(conditions.InvalidSpecError) && ['helm', 'kustomize', 'plugin'].exists(tool, tool in status.sync.comparedTo.source && !(tool in spec.source))"
  ready-when:
    - status.sync.status in ['Synced', 'OutOfSync']
    - "!has(self.operation)"
    - "!(status.?operationState.?phase.orValue('') in ['Running', 'Terminating'])"
    - "!has(conditions.InvalidSpecError) && !has(conditions.ComparisonError)"
    - "!has(spec.sourceHydrator) || status.sourceHydrator.currentOperation.phase == 'Hydrated'"
    # OutOfSync is where it rests if syncing is manual, or if only pruning is left and that is off.
    - >-
      status.sync.status == 'Synced' || status.sync.status == 'OutOfSync' &&
      (!has(status.operationState) || status.reconciledAt >= status.operationState.finishedAt) &&
      (!spec.?syncPolicy.?automated.hasValue() || !spec.syncPolicy.automated.?enabled.orValue(true) ||
      !spec.syncPolicy.automated.?prune.orValue(false) && status.resources.exists(r, has(r.requiresPruning)) &&
      status.resources.all(r, has(r.requiresPruning) || r.?status.orValue('') != 'OutOfSync'))
    # Missing awaits a manual sync. Suspended is on purpose, unless it is a Rollout that is part of the way.
    - >-
      status.health.status == 'Healthy' || status.health.status == 'Missing' && status.sync.status == 'OutOfSync' ||
      status.health.status == 'Suspended' &&
      !status.resources.exists(r, r.kind == 'Rollout' && r.?health.?status.orValue('Suspended') == 'Suspended')
  fail-when:
    # A failed sync counts only for the revision and sources that it tried. Once all is in sync, only a failed hook does.
    - >-
      status.operationState.phase in ['Failed', 'Error'] && !has(self.operation) &&
      [status.operationState.syncResult].all(tried,
      (has(tried.sources) ? tried.sources == status.sync.comparedTo.sources && tried.revisions == status.sync.revisions :
      tried.source == status.sync.comparedTo.source && tried.revision == status.sync.revision) &&
      (status.sync.status == 'OutOfSync' || tried.resources.exists(r, has(r.hookType) && r.hookPhase in ['Failed', 'Error'])))
    # It may also end before it has a result.
    - status.operationState.phase in ['Failed', 'Error'] && !has(status.operationState.syncResult) && !has(self.operation) && status.sync.status == 'OutOfSync'
    - status.sync.status == 'OutOfSync' && !has(self.operation) && conditions.SyncError.message.matches('^(Failed|Skipping) (last )?sync attempt')
  # Its project, cluster or repository may be yet to come. Degraded is no failure: it often heals while new pods start.
  stuck-when: has(conditions.InvalidSpecError)
  stuck-for: 3m
  message:
    - conditions.InvalidSpecError.message
    - conditions.UnknownError.message
    - conditions.ComparisonError.message
    - conditions.SyncError.message
    - "status.sourceHydrator.currentOperation.phase == 'Failed' ? status.sourceHydrator.currentOperation.message : ''"
    - >-
      status.operationState.phase in ['Running', 'Terminating'] || status.operationState.phase in ['Failed', 'Error'] &&
      !has(self.operation) && (!has(status.operationState.syncResult) || [status.operationState.syncResult].all(tried, has(tried.sources) ?
      tried.sources == status.sync.comparedTo.sources && tried.revisions == status.sync.revisions :
      tried.source == status.sync.comparedTo.source && tried.revision == status.sync.revision)) ?
      'sync ' + status.operationState.phase + ': ' + status.operationState.message : ''
    - >-
      'sync is ' + status.sync.status + ', health is ' + status.health.status +
      (has(status.health.message) ? ': ' + status.health.message : '')

# Errors are retried every three minutes. The Applications that it makes are awaited only in a progressive sync.
- group: argoproj.io
  kind: ApplicationSet
  source:
    - argoproj/argo-cd applicationset/controllers/applicationset_controller.go
    - argoproj/argo-cd applicationset/progressivesync/progressive_sync.go
  no-pods: true
  ready-when:
    - condition=ResourcesUpToDate
    - conditions.ErrorOccurred.status != 'True'
    - conditions.RolloutProgressing.status != 'True'
  # The generators may yet give the template what it lacks.
  stuck-when: conditions.ErrorOccurred.status == 'True' && conditions.ErrorOccurred.reason == 'RenderTemplateParamsError'
  stuck-for: 30s
  message:
    - "conditions.ErrorOccurred.status == 'True' ? conditions.ErrorOccurred.message : ''"
    - "conditions.RolloutProgressing.status == 'True' ? conditions.RolloutProgressing.message : ''"

- group: argoproj.io
  kind: AppProject
  source: argoproj/argo-cd pkg/apis/application/v1alpha1/app_project_types.go
  never-reports: true
