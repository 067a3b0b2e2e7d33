- name: a v1beta1 pool
  want: Ready
  object:
    apiVersion: karpenter.sh/v1beta1
    kind: NodePool
    metadata: {generation: 2}

- name: a ready pool
  want: Ready
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Ready, status: "True", observedGeneration: 2}

- name: the node class is missing
  want: Progressing
  says: not found
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Ready, status: "False", reason: UnhealthyDependents, observedGeneration: 2}
        - {type: NodeClassReady, status: "False", reason: NodeClassNotFound, message: NodeClass not found, observedGeneration: 2}

- name: an invalid pool
  want: Failed
  says: restricted label
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Ready, status: "False", reason: UnhealthyDependents, observedGeneration: 2}
        - {type: ValidationSucceeded, status: "False", reason: NodePoolValidationFailed, message: restricted label, observedGeneration: 2}

- name: a launch is retried
  want: Progressing
  says: no capacity
  object:
    apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Ready, status: "Unknown", observedGeneration: 2}
        - {type: Launched, status: "Unknown", reason: LaunchFailed, message: no capacity, observedGeneration: 2}

- name: a ready node class
  want: Ready
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Ready, status: "True", observedGeneration: 2}

- name: no subnet matches
  want: Progressing
  says: no subnet
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Ready, status: "False", reason: UnhealthyDependents, observedGeneration: 2}
        - {type: ValidationSucceeded, status: "False", reason: DependenciesNotReady, observedGeneration: 2}
        - {type: SubnetsReady, status: "False", reason: SubnetsNotFound, message: no subnet matches, observedGeneration: 2}

- name: a bad kubelet setting
  want: Failed
  says: unknown field
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Ready, status: "False", reason: UnhealthyDependents, observedGeneration: 2}
        - {type: ValidationSucceeded, status: "False", reason: InvalidKubeletConfiguration, message: unknown field, observedGeneration: 2}

- name: a node class without conditions
  want: Ready
  object:
    apiVersion: karpenter.k8s.aws/v1beta1
    kind: EC2NodeClass
    metadata: {generation: 2}
    status: {subnets: [{id: a}], securityGroups: [{id: b}], amis: [{id: c}]}

- name: a v1beta1 pool lacks its node class
  want: Progressing
  object:
    apiVersion: karpenter.sh/v1beta1
    kind: NodePool
    metadata: {generation: 2}
    status: {conditions: [{type: Ready, status: "False", reason: NodeClassNotReady}]}
