# The Completed condition is true after a failure too.
- group: argoproj.io
  kind: Workflow
  source: argoproj/argo-workflows workflow/controller/operator.go
  runs-once: true
  ready-when: status.phase == 'Succeeded'
  fail-when: status.phase in ['Failed', 'Error']
  message: status.message

# A CronWorkflow need not have a status before its first run.
- group: argoproj.io
  kind: [CronWorkflow, WorkflowTemplate, ClusterWorkflowTemplate, WorkflowEventBinding]
  source:
    - argoproj/argo-workflows workflow/cron/controller.go
    - argoproj/argo-workflows workflow/cron/operator.go
  never-reports: true
