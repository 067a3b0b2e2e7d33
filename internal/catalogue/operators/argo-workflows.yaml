# The Completed condition is true after a failure too.
- group: argoproj.io
  kind: Workflow
  source: argoproj/argo-workflows workflow/controller/operator.go
  runs-once: true
  ready-when: status.phase == 'Succeeded'
  fail-when: status.phase in ['Failed', 'Error']
  message: status.message

# Only a scheduled run writes the status, so there is nothing to wait for but the end of an error.
- group: argoproj.io
  kind: CronWorkflow
  source:
    - argoproj/argo-workflows workflow/cron/controller.go
    - argoproj/argo-workflows workflow/cron/operator.go
  no-pods: true
  may-not-report: true
  ready-when: self.kind == 'CronWorkflow' # A test that reads no status does not wait for a new one.
  fail-when: condition=SpecError
  stuck-when: condition=SubmissionError

- group: argoproj.io
  kind: [WorkflowTemplate, ClusterWorkflowTemplate, WorkflowEventBinding]
  source: argoproj/argo-workflows manifests/base/crds/minimal
  never-reports: true
