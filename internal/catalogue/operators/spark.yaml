# With restartPolicy Always the application never ends, as a streaming job does not.
# Nothing in the spec marks a streaming job that has another policy: it counts as a batch job.
- group: sparkoperator.k8s.io
  kind: SparkApplication
  when: spec.restartPolicy.type == 'Always'
  source:
    - kubeflow/spark-operator internal/controller/sparkapplication/controller.go
    - kubeflow/spark-operator pkg/util/sparkapplication.go
  ready-when: status.applicationState.state == 'RUNNING'
  fail-when: status.applicationState.state == 'FAILED'
  message: status.applicationState.errorMessage

# FAILING and SUBMISSION_FAILED turn into FAILED once no retries are left.
- group: sparkoperator.k8s.io
  kind: SparkApplication
  source:
    - kubeflow/spark-operator internal/controller/sparkapplication/controller.go
    - kubeflow/spark-operator pkg/util/sparkapplication.go
  runs-once: true
  ready-when: status.applicationState.state == 'COMPLETED'
  fail-when: status.applicationState.state == 'FAILED'
  message: status.applicationState.errorMessage

- group: sparkoperator.k8s.io
  kind: ScheduledSparkApplication
  source: kubeflow/spark-operator internal/controller/scheduledsparkapplication/controller.go
  no-pods: true
  ready-when: status.scheduleState == 'Scheduled'
  fail-when: status.scheduleState == 'FailedValidation'
  message: status.reason

- group: sparkoperator.k8s.io
  kind: SparkConnect
  source: kubeflow/spark-operator internal/controller/sparkconnect/reconciler.go
  ready-when: status.state == 'Ready'
  message: conditions.ServerPodReady
