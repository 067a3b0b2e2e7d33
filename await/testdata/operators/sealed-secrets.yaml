- name: unsealed
  want: Ready
  object:
    apiVersion: bitnami.com/v1alpha1
    kind: SealedSecret
    metadata: {generation: 1}
    status:
      observedGeneration: 1
      conditions:
        - {type: Synced, status: "True"}

- name: sealed for another key
  want: Failed
  says: no key could decrypt
  object:
    apiVersion: bitnami.com/v1alpha1
    kind: SealedSecret
    metadata: {generation: 1}
    status:
      observedGeneration: 1
      conditions:
        - {type: Synced, status: "False", message: "no key could decrypt secret (password)"}

- name: the failure is of the spec before
  want: Unobserved
  object:
    apiVersion: bitnami.com/v1alpha1
    kind: SealedSecret
    metadata: {generation: 2}
    status:
      observedGeneration: 1
      conditions:
        - {type: Synced, status: "False", message: "no key could decrypt secret (password)"}
