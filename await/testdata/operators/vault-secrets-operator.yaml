- name: synced
  want: Ready
  object:
    apiVersion: secrets.hashicorp.com/v1beta1
    kind: VaultStaticSecret
    metadata: {generation: 1}
    status:
      lastGeneration: 1
      conditions:
        - {type: SecretSynced, status: "True", reason: Synced, observedGeneration: 1}
        - {type: Healthy, status: "True", reason: Healthy, observedGeneration: 1}

- name: synced by a release without conditions
  want: Ready
  object:
    apiVersion: secrets.hashicorp.com/v1beta1
    kind: VaultStaticSecret
    metadata: {generation: 1}
    status: {lastGeneration: 1}

- name: healed with no need to write the Secret
  want: Ready
  object:
    apiVersion: secrets.hashicorp.com/v1beta1
    kind: VaultStaticSecret
    metadata: {generation: 1}
    status:
      lastGeneration: 1
      conditions:
        - {type: SecretSynced, status: "False", reason: Synced, observedGeneration: 1, message: "sealed"}
        - {type: Healthy, status: "True", reason: Healthy, observedGeneration: 1}

- name: synced for the spec before
  want: Unobserved
  object:
    apiVersion: secrets.hashicorp.com/v1beta1
    kind: VaultStaticSecret
    metadata: {generation: 2}
    status: {lastGeneration: 1}

- name: Vault refuses
  want: Progressing
  says: permission denied
  object:
    apiVersion: secrets.hashicorp.com/v1beta1
    kind: VaultStaticSecret
    metadata: {generation: 1}
    status:
      lastGeneration: 1
      conditions:
        - {type: SecretSynced, status: "False", reason: Synced, observedGeneration: 1, message: "permission denied"}
        - {type: Healthy, status: "False", reason: Unhealthy, observedGeneration: 1}

- name: issued
  want: Ready
  object:
    apiVersion: secrets.hashicorp.com/v1beta1
    kind: VaultPKISecret
    metadata: {generation: 1}
    status: {lastGeneration: 1, valid: true, error: ""}

- name: issued for the spec before
  want: Unobserved
  object:
    apiVersion: secrets.hashicorp.com/v1beta1
    kind: VaultPKISecret
    metadata: {generation: 2}
    status: {lastGeneration: 1, valid: true, error: ""}

- name: not issued
  want: Progressing
  says: K8sClientError
  object:
    apiVersion: secrets.hashicorp.com/v1beta1
    kind: VaultPKISecret
    metadata: {generation: 1}
    status: {lastGeneration: 1, valid: false, error: K8sClientError}

- name: valid
  want: Ready
  object:
    apiVersion: secrets.hashicorp.com/v1beta1
    kind: VaultAuth
    metadata: {generation: 1}
    status: {valid: true}

- name: its connection is yet to come
  want: Progressing
  says: not found
  object:
    apiVersion: secrets.hashicorp.com/v1beta1
    kind: VaultAuth
    metadata: {generation: 1}
    status: {valid: false, error: VaultConnection default not found}

- name: valid templates
  want: Ready
  object:
    apiVersion: secrets.hashicorp.com/v1beta1
    kind: SecretTransformation
    metadata: {generation: 1}
    status: {valid: true, error: ""}

- name: a bad template
  want: Failed
  says: unclosed action
  object:
    apiVersion: secrets.hashicorp.com/v1beta1
    kind: SecretTransformation
    metadata: {generation: 1}
    status: {valid: false, error: unclosed action}

- name: shared settings
  want: Ready
  object:
    apiVersion: secrets.hashicorp.com/v1beta1
    kind: VaultAuthGlobal
    metadata: {generation: 1}
