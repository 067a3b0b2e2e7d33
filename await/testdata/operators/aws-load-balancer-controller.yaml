- name: targets are registered
  want: Ready
  object:
    apiVersion: elbv2.k8s.aws/v1beta1
    kind: TargetGroupBinding
    metadata: {generation: 2}
    status: {observedGeneration: 2}

- name: an older spec is registered
  want: Unobserved
  object:
    apiVersion: elbv2.k8s.aws/v1beta1
    kind: TargetGroupBinding
    metadata: {generation: 2}
    status: {observedGeneration: 1}

- name: class parameters
  want: Ready
  object:
    apiVersion: elbv2.k8s.aws/v1beta1
    kind: IngressClassParams
    metadata: {generation: 2}

- name: accepted
  want: Ready
  object:
    apiVersion: gateway.k8s.aws/v1beta1
    kind: ListenerRuleConfiguration
    metadata: {generation: 2}
    status: {observedGeneration: 2, accepted: true, message: Accepted}

- name: a secret is missing
  want: Progressing
  says: oidc not found
  object:
    apiVersion: gateway.k8s.aws/v1beta1
    kind: ListenerRuleConfiguration
    metadata: {generation: 2}
    status: {observedGeneration: 2, accepted: false, message: secret oidc not found}

- name: a load balancer configuration
  want: Ready
  object:
    apiVersion: gateway.k8s.aws/v1beta1
    kind: LoadBalancerConfiguration
    metadata: {generation: 2}

- name: deployed
  want: Ready
  object:
    apiVersion: aga.k8s.aws/v1beta1
    kind: GlobalAccelerator
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "True"}

- name: being provisioned
  want: Progressing
  object:
    apiVersion: aga.k8s.aws/v1beta1
    kind: GlobalAccelerator
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "Unknown", reason: AcceleratorProvisioning}
