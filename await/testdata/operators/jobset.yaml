- name: completed
  want: Ready
  object:
    apiVersion: jobset.x-k8s.io/v1alpha2
    kind: JobSet
    metadata: {generation: 1}
    status:
      terminalState: Completed
      conditions:
        - {type: Completed, status: "True", reason: AllJobsCompleted}

- name: restarted after a failed Job
  want: Progressing
  object:
    apiVersion: jobset.x-k8s.io/v1alpha2
    kind: JobSet
    metadata: {generation: 1}
    status: {restarts: 1, replicatedJobsStatus: [{name: workers, active: 1, failed: 0}]}

- name: out of restarts
  want: Failed
  says: ReachedMaxRestarts
  object:
    apiVersion: jobset.x-k8s.io/v1alpha2
    kind: JobSet
    metadata: {generation: 1}
    status:
      terminalState: Failed
      conditions:
        - {type: Failed, status: "True", reason: ReachedMaxRestarts, message: "no restarts are left"}
