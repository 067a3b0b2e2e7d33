- name: a stream runs
  want: Ready
  object:
    apiVersion: sparkoperator.k8s.io/v1beta2
    kind: SparkApplication
    metadata: {generation: 2}
    spec: {restartPolicy: {type: Always}}
    status: {applicationState: {state: RUNNING}}

- name: a stream is restarted
  want: Progressing
  says: driver pod
  object:
    apiVersion: sparkoperator.k8s.io/v1beta2
    kind: SparkApplication
    metadata: {generation: 2}
    spec: {restartPolicy: {type: Always}}
    status: {applicationState: {state: FAILING, errorMessage: driver pod not found}}

- name: a stream has failed
  want: Failed
  says: invalid
  object:
    apiVersion: sparkoperator.k8s.io/v1beta2
    kind: SparkApplication
    metadata: {generation: 2}
    spec: {restartPolicy: {type: Always}}
    status: {applicationState: {state: FAILED, errorMessage: invalid application}}

- name: a batch job has completed
  want: Ready
  object:
    apiVersion: sparkoperator.k8s.io/v1beta2
    kind: SparkApplication
    metadata: {generation: 2}
    status: {applicationState: {state: COMPLETED}}

- name: a batch job runs
  want: Progressing
  says: RUNNING
  object:
    apiVersion: sparkoperator.k8s.io/v1beta2
    kind: SparkApplication
    metadata: {generation: 2}
    spec: {restartPolicy: {type: OnFailure, onFailureRetries: 3, onSubmissionFailureRetries: 3}}
    status: {applicationState: {state: RUNNING}}

- name: a submission is retried
  want: Progressing
  says: spark-submit
  object:
    apiVersion: sparkoperator.k8s.io/v1beta2
    kind: SparkApplication
    metadata: {generation: 2}
    spec: {restartPolicy: {type: OnFailure, onFailureRetries: 3, onSubmissionFailureRetries: 3}}
    status: {applicationState: {state: SUBMISSION_FAILED, errorMessage: spark-submit failed}}

- name: no retries are left
  want: Failed
  says: driver container
  object:
    apiVersion: sparkoperator.k8s.io/v1beta2
    kind: SparkApplication
    metadata: {generation: 2}
    spec: {restartPolicy: {type: OnFailure, onFailureRetries: 3, onSubmissionFailureRetries: 3}}
    status: {applicationState: {state: FAILED, errorMessage: driver container failed}}

- name: scheduled
  want: Ready
  object:
    apiVersion: sparkoperator.k8s.io/v1beta2
    kind: ScheduledSparkApplication
    metadata: {generation: 2}
    status: {scheduleState: Scheduled}

- name: the schedule is invalid
  want: Failed
  says: 5 fields
  object:
    apiVersion: sparkoperator.k8s.io/v1beta2
    kind: ScheduledSparkApplication
    metadata: {generation: 2}
    status: {scheduleState: FailedValidation, reason: expected 5 fields}

- name: the server is ready
  want: Ready
  object:
    apiVersion: sparkoperator.k8s.io/v1alpha1
    kind: SparkConnect
    metadata: {generation: 2}
    status: {state: Ready}

- name: the server is not ready
  want: Progressing
  says: not ready
  object:
    apiVersion: sparkoperator.k8s.io/v1alpha1
    kind: SparkConnect
    metadata: {generation: 2}
    status:
      state: NotReady
      conditions:
        - {type: ServerPodReady, status: "False", reason: ServerPodNotReady, message: "Server pod is not ready"}
