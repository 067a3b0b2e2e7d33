- group: pulumi.com
  kind: Stack
  source:
    - pulumi/pulumi-kubernetes-operator operator/internal/controller/pulumi/stack_controller.go
    - pulumi/pulumi-kubernetes-operator operator/api/pulumi/v1/stack_types.go
  no-pods: true
  # Early releases, and v1alpha1, have no conditions.
  ready-when: conditions.Ready.status == 'True' || !has(status.conditions) && status.lastUpdate.state == 'succeeded'
  # A missing source is awaited.
  fail-when: conditions.Stalled.status == 'True' && !(conditions.Stalled.reason in ['SourceUnavailable', 'WorkspaceFailed', 'PulumiVersionTooLow'])
  # The old workspace's stall is repeated until the new pod is up.
  stuck-when: conditions.Stalled.reason in ['WorkspaceFailed', 'PulumiVersionTooLow']
  message:
    - "status.lastUpdate.state == 'failed' && status.lastUpdate.generation == metadata.generation ? status.lastUpdate.message : ''"
    - conditions.Stalled
    - conditions.Reconciling

# Only version 2 of the operator gives it a status.
- group: pulumi.com
  kind: Program
  source: pulumi/pulumi-kubernetes-operator operator/internal/controller/pulumi/program_controller.go
  never-reports: true

- group: auto.pulumi.com
  kind: Workspace
  source: pulumi/pulumi-kubernetes-operator operator/internal/controller/auto/workspace_controller.go
  ready-when: condition=Ready
  fail-when: condition=Stalled

# Complete is true after a failure too.
- group: auto.pulumi.com
  kind: Update
  source: pulumi/pulumi-kubernetes-operator operator/internal/controller/auto/update_controller.go
  no-pods: true
  runs-once: true
  ready-when: condition=Complete
  fail-when: condition=Failed
  message: status.message
