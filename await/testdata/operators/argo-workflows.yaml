- name: succeeded
  want: Ready
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Workflow
    metadata: {generation: 2}
    status: {phase: Succeeded}

- name: running
  want: Progressing
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Workflow
    metadata: {generation: 2}
    status: {phase: Running}

- name: failed
  want: Failed
  says: "child build failed"
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Workflow
    metadata: {generation: 2}
    status:
      phase: Failed
      message: child build failed
      conditions:
        - {type: Completed, status: "True"}

- name: before its first run
  want: Ready
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: CronWorkflow
    metadata: {generation: 2}
