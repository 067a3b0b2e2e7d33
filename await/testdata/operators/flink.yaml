- name: created suspended
  want: Ready
  object:
    apiVersion: flink.apache.org/v1beta1
    kind: FlinkDeployment
    metadata: {generation: 1}
    spec: {job: {state: suspended}}

- name: a job runs
  want: Ready
  object:
    apiVersion: flink.apache.org/v1beta1
    kind: FlinkDeployment
    metadata: {generation: 2}
    spec: {job: {state: running}}
    status: {observedGeneration: 2, lifecycleState: STABLE, jobStatus: {state: RUNNING}, reconciliationStatus: {state: DEPLOYED}}

- name: a job has finished, in an older release
  want: Ready
  object:
    apiVersion: flink.apache.org/v1beta1
    kind: FlinkSessionJob
    metadata: {generation: 2}
    spec: {job: {state: running}}
    status: {lifecycleState: STABLE, jobStatus: {state: FINISHED}, reconciliationStatus: {state: DEPLOYED}}

- name: a session cluster is up
  want: Ready
  object:
    apiVersion: flink.apache.org/v1beta1
    kind: FlinkDeployment
    metadata: {generation: 2}
    spec: {flinkVersion: v1_20}
    status: {observedGeneration: 2, lifecycleState: STABLE, reconciliationStatus: {state: DEPLOYED}, jobManagerDeploymentStatus: READY}

- name: a job has been suspended
  want: Ready
  object:
    apiVersion: flink.apache.org/v1beta1
    kind: FlinkDeployment
    metadata: {generation: 2}
    spec: {job: {state: suspended}}
    status: {observedGeneration: 2, lifecycleState: SUSPENDED, jobStatus: {state: FINISHED}, reconciliationStatus: {state: DEPLOYED}}

- name: a job is being suspended
  want: Progressing
  object:
    apiVersion: flink.apache.org/v1beta1
    kind: FlinkDeployment
    metadata: {generation: 2}
    spec: {job: {state: suspended}}
    status: {observedGeneration: 2, lifecycleState: UPGRADING, jobStatus: {state: CANCELLING}, reconciliationStatus: {state: UPGRADING}}

- name: a stable job restarts
  want: Progressing
  says: RESTARTING
  object:
    apiVersion: flink.apache.org/v1beta1
    kind: FlinkDeployment
    metadata: {generation: 2}
    spec: {job: {state: running}}
    status: {observedGeneration: 2, lifecycleState: STABLE, jobStatus: {state: RESTARTING}, reconciliationStatus: {state: DEPLOYED}}

- name: the first deployment is retried
  want: Progressing
  says: quota
  object:
    apiVersion: flink.apache.org/v1beta1
    kind: FlinkDeployment
    metadata: {generation: 2}
    spec: {job: {state: running}}
    status: {observedGeneration: 2, lifecycleState: FAILED, reconciliationStatus: {state: UPGRADING}, error: 'exceeded quota'}

- name: about an older spec
  want: Unobserved
  object:
    apiVersion: flink.apache.org/v1beta1
    kind: FlinkDeployment
    metadata: {generation: 2}
    spec: {job: {state: running}}
    status: {observedGeneration: 1, lifecycleState: STABLE, jobStatus: {state: RUNNING}, reconciliationStatus: {state: DEPLOYED}}

- name: the change is invalid
  want: Failed
  says: parallelism
  object:
    apiVersion: flink.apache.org/v1beta1
    kind: FlinkDeployment
    metadata: {generation: 2}
    spec: {job: {state: running}}
    status: {observedGeneration: 1, lifecycleState: STABLE, jobStatus: {state: RUNNING}, reconciliationStatus: {state: DEPLOYED}, error: '{"type":"org.apache.flink.kubernetes.operator.exception.ValidationException","message":"parallelism must be positive"}'}

- name: rolled back
  want: Failed
  says: ROLLED_BACK
  object:
    apiVersion: flink.apache.org/v1beta1
    kind: FlinkDeployment
    metadata: {generation: 2}
    spec: {job: {state: running}}
    status: {observedGeneration: 2, lifecycleState: ROLLED_BACK, jobStatus: {state: RUNNING}, reconciliationStatus: {state: ROLLED_BACK}}

- name: the job has failed
  want: Failed
  says: out of memory
  object:
    apiVersion: flink.apache.org/v1beta1
    kind: FlinkDeployment
    metadata: {generation: 2}
    spec: {job: {state: running}}
    status: {observedGeneration: 2, lifecycleState: FAILED, jobStatus: {state: FAILED}, reconciliationStatus: {state: DEPLOYED}, error: 'out of memory'}

- name: green is active
  want: Ready
  object:
    apiVersion: flink.apache.org/v1beta1
    kind: FlinkBlueGreenDeployment
    metadata: {generation: 2}
    spec: {template: {spec: {job: {state: running}}}}
    status: {blueGreenState: ACTIVE_GREEN, jobStatus: {state: RUNNING}}

- name: blue takes a savepoint
  want: Progressing
  object:
    apiVersion: flink.apache.org/v1beta1
    kind: FlinkBlueGreenDeployment
    metadata: {generation: 2}
    spec: {template: {spec: {job: {state: running}}}}
    status: {blueGreenState: SAVEPOINTING_BLUE, jobStatus: {state: RUNNING}}

- name: the transition is given up
  want: Failed
  says: green is not ready
  object:
    apiVersion: flink.apache.org/v1beta1
    kind: FlinkBlueGreenDeployment
    metadata: {generation: 2}
    spec: {template: {spec: {job: {state: running}}}}
    status: {blueGreenState: ACTIVE_BLUE, jobStatus: {state: FAILING}, error: green is not ready}

- name: a snapshot is taken
  want: Ready
  object:
    apiVersion: flink.apache.org/v1beta1
    kind: FlinkStateSnapshot
    metadata: {generation: 2}
    status: {state: COMPLETED}

- name: a snapshot is retried
  want: Progressing
  says: timeout
  object:
    apiVersion: flink.apache.org/v1beta1
    kind: FlinkStateSnapshot
    metadata: {generation: 2}
    status: {state: TRIGGER_PENDING, failures: 1, error: timeout}

- name: a snapshot is abandoned
  want: Failed
  says: not running
  object:
    apiVersion: flink.apache.org/v1beta1
    kind: FlinkStateSnapshot
    metadata: {generation: 2}
    status: {state: ABANDONED, error: the job is not running}

- name: a job runs under an early release
  want: Ready
  object:
    apiVersion: flink.apache.org/v1beta1
    kind: FlinkDeployment
    metadata: {generation: 2}
    spec: {job: {state: running}}
    status: {jobStatus: {state: RUNNING}, reconciliationStatus: {state: DEPLOYED}}

- name: a job is upgraded under an early release
  want: Progressing
  object:
    apiVersion: flink.apache.org/v1beta1
    kind: FlinkDeployment
    metadata: {generation: 2}
    spec: {job: {state: running}}
    status: {jobStatus: {state: RUNNING}, reconciliationStatus: {state: UPGRADING}}
