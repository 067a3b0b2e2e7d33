- group: kro.run
  kind: ResourceGraphDefinition
  source:
    - kubernetes-sigs/kro pkg/controller/resourcegraphdefinition/controller_status.go
    - kubernetes-sigs/kro pkg/controller/resourcegraphdefinition/controller_reconcile.go
  no-pods: true
  # Early releases have no Ready condition.
  ready-when: "has(conditions.Ready) ? conditions.Ready.status == 'True' : status.state == 'Active'"
  # The condition has had three names. A graph that uses a kind whose CRD is yet to come heals.
  fail-when: >-
    [conditions.GraphAccepted, conditions.ResourceGraphAccepted, conditions.GraphVerified].exists(c,
    c.status == 'False' && !(c.reason + c.message).matches('failed to get (schema|REST mapping)'))
  message:
    - condition=GraphAccepted=False
    - condition=ResourceGraphAccepted=False
    - conditions.Ready
    - status.conditions.filter(c, c.status == 'False')[0].reason

# Instances in the default group. ERROR is retried. A definition may replace the conditions with its own.
- group: kro.run
  kind: "*"
  when: "!(self.kind in ['ResourceGraphDefinition', 'ResourceGroup'])"
  source:
    - kubernetes-sigs/kro pkg/controller/instance/status.go
    - kubernetes-sigs/kro pkg/controller/instance/controller.go
  paused-when: metadata.annotations['kro.run/reconcile'].matches('(?i)^(suspended|disabled)$')
  ready-when:
    - status.state == 'ACTIVE'
    - "!has(conditions.Ready) || conditions.Ready.status == 'True'"
    - "!has(conditions.InstanceSynced) || conditions.InstanceSynced.status == 'True'"
  message: [conditions.Ready, conditions.InstanceSynced]
