# Before v1, a pool's status may be missing or only sum up its nodes.
- group: [karpenter.sh, karpenter.k8s.aws]
  kind: [NodePool, Provisioner, AWSNodeTemplate]
  when: self.apiVersion.matches('/v1(alpha[0-9]|beta1)$')
  source: kubernetes-sigs/karpenter pkg/apis/v1beta1/nodepool_status.go
  no-pods: true
  may-not-report: true
  ready-when: "!has(conditions.Ready) || conditions.Ready.status == 'True'"

- group: karpenter.sh
  kind: [NodePool, NodeOverlay, NodeClaim]
  source:
    - kubernetes-sigs/karpenter pkg/controllers/nodepool/validation/controller.go
    - kubernetes-sigs/karpenter pkg/controllers/nodepool/readiness/controller.go
    - kubernetes-sigs/karpenter pkg/controllers/nodeoverlay/controller.go
    - kubernetes-sigs/karpenter pkg/controllers/nodeclaim/lifecycle/launch.go
  no-pods: true
  ready-when: condition=Ready
  # A conflict between overlays ends when the other one changes.
  fail-when: conditions.ValidationSucceeded.status == 'False' && conditions.ValidationSucceeded.reason != 'Conflict'
  # Ready only names the conditions that it waits for.
  message:
    - condition=ValidationSucceeded=False
    - condition=NodeClassReady=False
    - "conditions.Launched.status in ['False', 'Unknown'] ? conditions.Launched : dyn('')"
    - "conditions.Registered.status in ['False', 'Unknown'] ? conditions.Registered : dyn('')"
    - "conditions.Initialized.status in ['False', 'Unknown'] ? conditions.Initialized : dyn('')"

- group: karpenter.k8s.aws
  kind: EC2NodeClass
  source:
    - aws/karpenter-provider-aws pkg/controllers/nodeclass/validation.go
    - aws/karpenter-provider-aws pkg/controllers/nodeclass/subnet.go
    - aws/karpenter-provider-aws pkg/apis/v1beta1/ec2nodeclass_status.go
  no-pods: true
  # Before 0.37 it has no conditions.
  ready-when: >-
    conditions.Ready.status == 'True' ||
    !has(status.conditions) && has(status.subnets) && has(status.securityGroups) && has(status.amis)
  # Whatever depends on AWS is looked up again.
  fail-when: >-
    conditions.ValidationSucceeded.reason in
    ['InvalidKubeletConfiguration', 'UnsupportedKubeletConfiguration', 'KubeletExpressionInvalid', 'KubeletExpressionsDisabled']
  message:
    - status.conditions.filter(c, c.status == 'False' && c.type != 'Ready' && c.reason != 'DependenciesNotReady')[0]
    - conditions.Ready
