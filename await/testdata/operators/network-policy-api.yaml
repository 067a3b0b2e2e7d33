- name: a policy has no status
  want: Ready
  object:
    apiVersion: policy.networking.k8s.io/v1alpha1
    kind: AdminNetworkPolicy

- name: a zone has the policy
  want: Ready
  object:
    apiVersion: policy.networking.k8s.io/v1alpha1
    kind: AdminNetworkPolicy
    metadata: {generation: 2}
    status: {conditions: [{type: Ready-In-Zone-a, status: "True"}]}

- name: a zone reports an error
  want: Progressing
  says: "too high"
  object:
    apiVersion: policy.networking.k8s.io/v1alpha1
    kind: AdminNetworkPolicy
    metadata: {generation: 2}
    status: {conditions: [{type: Ready-In-Zone-a, status: "False", reason: SetupFailed, message: "the priority is too high"}]}
