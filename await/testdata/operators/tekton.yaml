- name: succeeded
  want: Ready
  object:
    apiVersion: tekton.dev/v1
    kind: PipelineRun
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Succeeded, status: "True"}

- name: running
  want: Progressing
  says: "2 tasks left"
  object:
    apiVersion: tekton.dev/v1
    kind: PipelineRun
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Succeeded, status: "Unknown", reason: Running, message: "2 tasks left"}

- name: failed
  want: Failed
  says: "1 task failed"
  object:
    apiVersion: tekton.dev/v1
    kind: PipelineRun
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Succeeded, status: "False", reason: Failed, message: "1 task failed"}

- name: held
  want: Suspended
  object:
    apiVersion: tekton.dev/v1
    kind: PipelineRun
    metadata: {generation: 2}
    spec: {status: PipelineRunPending}
    status:
      conditions:
        - {type: Succeeded, status: "Unknown", reason: PipelineRunPending}

- name: a task
  want: Ready
  object:
    apiVersion: tekton.dev/v1
    kind: Task
    metadata: {generation: 2}
