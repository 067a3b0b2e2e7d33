# Succeeded stays Unknown between retries.
- group: tekton.dev
  kind: [PipelineRun, TaskRun, CustomRun, Run]
  source:
    - tektoncd/pipeline pkg/reconciler/taskrun/taskrun.go
    - tektoncd/pipeline pkg/apis/pipeline/v1/pipelinerun_types.go
    - tektoncd/pipeline pkg/apis/pipeline/v1beta1/customrun_types.go
  runs-once: true
  ready-when: condition=Succeeded
  fail-when: condition=Succeeded=False
  paused-when: spec.status in ['PipelineRunPending', 'TaskRunPending']

- group: tekton.dev
  kind: [Pipeline, Task, ClusterTask, StepAction, VerificationPolicy]
  source: tektoncd/pipeline pkg/apis/pipeline/v1/task_types.go
  never-reports: true
