# A pause step is part of the rollout: the wait goes on until it ends or someone promotes.
- group: argoproj.io
  kind: Rollout
  source:
    - argoproj/argo-rollouts utils/rollout/rolloututil.go
    - argoproj/argo-rollouts rollout/sync.go
  ready-when:
    - status.?phase.orValue('Healthy') == 'Healthy'
    - >-
      !has(status.workloadObservedGeneration) ||
      metadata.?annotations[?'rollout.argoproj.io/workload-generation'].orValue('') in ['', status.workloadObservedGeneration]
    # Releases before 1.0 have no phase.
    - has(status.phase) || !has(status.pauseConditions)
    - has(status.phase) || status.?updatedReplicas.orValue(0) >= spec.?replicas.orValue(1)
    - has(status.phase) || status.?availableReplicas.orValue(0) >= status.?updatedReplicas.orValue(0)
    - has(status.phase) || !has(spec.strategy.blueGreen) || status.blueGreen.activeSelector == status.currentPodHash
    - has(status.phase) || has(spec.strategy.blueGreen) || status.?replicas.orValue(0) <= status.?updatedReplicas.orValue(0)
    - >-
      has(status.phase) || status.stableRS == status.currentPodHash ||
      !has(status.stableRS) && (has(spec.strategy.blueGreen) || status.canary.stableRS == status.currentPodHash)
  fail-when:
    - status.phase == 'Degraded' && !has(conditions.InvalidSpec)
    - "!has(status.phase) && conditions.Progressing.reason in ['RolloutAborted', 'ProgressDeadlineExceeded']"
    - conditions.InvalidSpec.status == 'True' && !conditions.InvalidSpec.message.matches('(?i)not found|service|analysis|trafficRouting|workloadRef')
  # The spec also counts as invalid until the Services, routes and templates that it names are in order.
  stuck-when: condition=InvalidSpec
  stuck-for: 30s
  message:
    - "conditions.InvalidSpec.status == 'True' ? conditions.InvalidSpec.message : ''"
    - "conditions.Progressing.status == 'False' ? conditions.Progressing.message : ''"
    - >-
      status.pauseConditions[0].reason != 'CanaryPauseStep' ? 'paused: ' + status.pauseConditions[0].reason :
      'paused at step ' + string(status.currentStepIndex + 1) + ' of ' + string(size(spec.strategy.canary.steps)) +
      (has(spec.strategy.canary.steps[status.currentStepIndex].pause.duration) ? ', for a set time' : ', until it is promoted')
    - status.message

- group: argoproj.io
  kind: AnalysisRun
  source: argoproj/argo-rollouts analysis/analysis.go
  runs-once: true
  ready-when: status.phase == 'Successful'
  fail-when: status.phase in ['Failed', 'Error', 'Inconclusive']
  message: status.message

- group: argoproj.io
  kind: Experiment
  source: argoproj/argo-rollouts experiments/experiment.go
  runs-once: true
  # With no duration and no analysis to end it, it runs until it is stopped.
  ready-when: >-
    status.phase == 'Successful' || status.phase == 'Running' && !has(spec.duration) && !spec.?terminate.orValue(false) &&
    !spec.?analyses.orValue([]).exists(a, a.?requiredForCompletion.orValue(false))
  fail-when: status.phase in ['Failed', 'Error', 'Inconclusive']
  message: [status.message, "'phase is ' + status.phase"]

- group: argoproj.io
  kind: [AnalysisTemplate, ClusterAnalysisTemplate]
  source: argoproj/argo-rollouts pkg/apis/rollouts/v1alpha1/analysis_types.go
  never-reports: true
