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

- name: it has run
  want: Ready
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: CronWorkflow
    metadata: {generation: 2}
    status: {lastScheduledTime: "2026-01-01T00:00:00Z"}

- name: its spec is invalid
  want: Failed
  says: no entrypoint
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: CronWorkflow
    metadata: {generation: 2}
    status: {conditions: [{type: SpecError, status: "True", message: no entrypoint}]}

- name: it cannot submit
  want: Failed
  says: exceeded quota
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: CronWorkflow
    metadata: {generation: 2}
    status: {conditions: [{type: SubmissionError, status: "True", message: exceeded quota}]}

- name: a template
  want: Ready
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: WorkflowTemplate
    metadata: {generation: 2}
