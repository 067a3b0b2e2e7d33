# A FieldExport gets conditions only when it meets an error.
- group: services.k8s.aws
  kind: FieldExport
  source: aws-controllers-k8s/runtime pkg/runtime/field_export_reconciler.go
  no-pods: true
  may-not-report: true
  ready-when: conditions['ACK.Recoverable'].status != 'True'
  fail-when: condition=ACK.Terminal

- group: services.k8s.aws
  kind: IAMRoleSelector
  source: aws-controllers-k8s/runtime apis/core/v1alpha1/iam_role_selector.go
  never-reports: true

- group: services.k8s.aws
  kind: AdoptedResource
  source: aws-controllers-k8s/runtime pkg/runtime/adoption_reconciler.go
  no-pods: true
  ready-when: condition=ACK.Adopted

- group: "*.services.k8s.aws"
  kind: "*"
  source: aws-controllers-k8s/runtime pkg/runtime/reconciler.go
  no-pods: true
  # Only newer controllers add Ready, which sums up the same conditions.
  ready-when:
    - condition=ACK.ResourceSynced
    - conditions['ACK.Recoverable'].status != 'True'
  fail-when: condition=ACK.Terminal
  message:
    - condition=ACK.Terminal
    - condition=ACK.Recoverable
    - "conditions['ACK.ReferencesResolved'].status in ['False', 'Unknown'] ? conditions['ACK.ReferencesResolved'] : dyn('')"
