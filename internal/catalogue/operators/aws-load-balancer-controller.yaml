# It gets observedGeneration once the targets are registered. Errors appear only as events.
- group: elbv2.k8s.aws
  kind: TargetGroupBinding
  source: kubernetes-sigs/aws-load-balancer-controller controllers/elbv2/targetgroupbinding_controller.go
  no-pods: true
  ready-when: status.observedGeneration > 0

- group: gateway.k8s.aws
  kind: ListenerRuleConfiguration
  source: kubernetes-sigs/aws-load-balancer-controller controllers/gateway/listenerrule_configuration_controller.go
  no-pods: true
  ready-when: status.accepted == true
  message: status.message

- group: aga.k8s.aws
  kind: GlobalAccelerator
  source: kubernetes-sigs/aws-load-balancer-controller pkg/status/aga/status_updater.go
  no-pods: true
  ready-when: condition=Ready

- group: [elbv2.k8s.aws, gateway.k8s.aws]
  kind: [IngressClassParams, ALBTargetControlConfig, LoadBalancerConfiguration, TargetGroupConfiguration]
  source:
    - kubernetes-sigs/aws-load-balancer-controller config/crd
    - kubernetes-sigs/aws-load-balancer-controller controllers/gateway
  never-reports: true
