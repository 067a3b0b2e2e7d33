# A job that is created suspended is not deployed.
- group: flink.apache.org
  kind: [FlinkDeployment, FlinkSessionJob]
  when: spec.job.state == 'suspended' && metadata.generation == 1
  source: apache/flink-kubernetes-operator flink-kubernetes-operator/src/main/java/org/apache/flink/kubernetes/operator/reconciler/deployment/AbstractFlinkResourceReconciler.java
  never-reports: true

- group: flink.apache.org
  kind: [FlinkDeployment, FlinkSessionJob]
  source:
    - apache/flink-kubernetes-operator flink-kubernetes-operator-api/src/main/java/org/apache/flink/kubernetes/operator/api/status/CommonStatus.java
    - apache/flink-kubernetes-operator flink-kubernetes-operator/src/main/java/org/apache/flink/kubernetes/operator/reconciler/ReconciliationUtils.java
  # After an invalid change the operator keeps the old spec and generation, and only sets the error.
  current-when: status.observedGeneration >= metadata.generation || status.?error.orValue('').contains('ValidationException')
  # STABLE stays once the job has run, even while it restarts.
  ready-when:
    - >-
      !has(status.lifecycleState) ||
      status.lifecycleState in (spec.?job.?state.orValue('') == 'suspended' ? ['SUSPENDED', 'CREATED'] : ['STABLE'])
    # The first releases have no lifecycleState.
    - has(status.lifecycleState) || status.?reconciliationStatus.?state.orValue('DEPLOYED') == 'DEPLOYED' && status.?error.orValue('') == ''
    - "!has(spec.job) || status.jobStatus.state in ['RUNNING', 'FINISHED'] || spec.job.state == 'suspended'"
    - "!status.?error.orValue('').contains('ValidationException')"
    - has(spec.job) || status.jobManagerDeploymentStatus == 'READY' || has(status.lifecycleState) && !has(status.jobManagerDeploymentStatus)
  fail-when: status.lifecycleState in ['ROLLING_BACK', 'ROLLED_BACK']
  # FAILED also covers errors before the first deployment, which are retried.
  stuck-when:
    - status.error.contains('ValidationException')
    - status.lifecycleState == 'FAILED' && status.reconciliationStatus.state != 'UPGRADING'
  # Time to clear the error of an earlier spec, or to restart a failed job if so configured.
  stuck-for: 30s
  message: status.error

# FAILING means that the transition is given up, while the old colour may stay active.
- group: flink.apache.org
  kind: FlinkBlueGreenDeployment
  source: apache/flink-kubernetes-operator flink-kubernetes-operator/src/main/java/org/apache/flink/kubernetes/operator/controller/bluegreen/BlueGreenDeploymentService.java
  ready-when:
    - status.blueGreenState.startsWith('ACTIVE_') || status.jobStatus.state == 'SUSPENDED'
    - "status.jobStatus.state == (spec.template.spec.?job.?state.orValue('') == 'suspended' ? 'SUSPENDED' : 'RUNNING')"
  fail-when: status.jobStatus.state == 'FAILING'
  message: status.error

# A snapshot with retries left goes back to TRIGGER_PENDING.
- group: flink.apache.org
  kind: FlinkStateSnapshot
  source: apache/flink-kubernetes-operator flink-kubernetes-operator/src/main/java/org/apache/flink/kubernetes/operator/controller/FlinkStateSnapshotController.java
  no-pods: true
  runs-once: true
  ready-when: status.state == 'COMPLETED'
  fail-when: status.state in ['FAILED', 'ABANDONED']
  message: status.error
