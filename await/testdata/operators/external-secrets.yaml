- name: synced
  want: Ready
  object:
    apiVersion: external-secrets.io/v1
    kind: ExternalSecret
    metadata: {generation: 2}
    spec: {refreshInterval: 1h}
    status:
      syncedResourceVersion: 2-abc
      conditions:
        - {type: Ready, status: "True", reason: SecretSynced}

- name: synced for the spec before
  want: Unobserved
  object:
    apiVersion: external-secrets.io/v1
    kind: ExternalSecret
    metadata: {generation: 2}
    spec: {refreshInterval: 1h}
    status:
      syncedResourceVersion: 1-abc
      conditions:
        - {type: Ready, status: "True", reason: SecretSynced}

- name: the new spec meets an error that is retried
  want: Progressing
  says: from provider
  object:
    apiVersion: external-secrets.io/v1
    kind: ExternalSecret
    metadata: {generation: 2}
    spec: {refreshInterval: 1h}
    status:
      syncedResourceVersion: 1-abc
      conditions:
        - {type: Ready, status: "False", reason: SecretSyncedError, message: "could not get secret data from provider"}

- name: the Secret has another owner
  want: Failed
  says: owned by another
  object:
    apiVersion: external-secrets.io/v1
    kind: ExternalSecret
    metadata: {generation: 1}
    spec: {refreshInterval: 1h}
    status:
      conditions:
        - {type: Ready, status: "False", reason: SecretSyncedError, message: "target is owned by another ExternalSecret"}

- name: created once, and changed since
  want: Ready
  object:
    apiVersion: external-secrets.io/v1
    kind: ExternalSecret
    metadata: {generation: 2}
    spec: {refreshPolicy: CreatedOnce}
    status:
      syncedResourceVersion: 1-abc
      conditions:
        - {type: Ready, status: "True", reason: SecretSynced}

- name: never refreshed, and changed since
  want: Ready
  object:
    apiVersion: external-secrets.io/v1
    kind: ExternalSecret
    metadata: {generation: 2}
    spec: {refreshInterval: 0s}
    status:
      syncedResourceVersion: 1-abc
      conditions:
        - {type: Ready, status: "True", reason: SecretSynced}

- name: never refreshed, and the Secret is immutable
  want: Failed
  says: immutable
  object:
    apiVersion: external-secrets.io/v1
    kind: ExternalSecret
    metadata: {generation: 1}
    spec: {refreshInterval: "0"}
    status:
      conditions:
        - {type: Ready, status: "False", reason: SecretSyncedError, message: "could not update secret, target is immutable"}

- name: refreshed on change only
  want: Unobserved
  object:
    apiVersion: external-secrets.io/v1
    kind: ExternalSecret
    metadata: {generation: 2}
    spec: {refreshPolicy: OnChange, refreshInterval: 0s}
    status:
      syncedResourceVersion: 1-abc
      conditions:
        - {type: Ready, status: "True", reason: SecretSynced}

- name: valid
  want: Ready
  object:
    apiVersion: external-secrets.io/v1
    kind: SecretStore
    metadata: {generation: 1}
    status:
      conditions:
        - {type: Ready, status: "True", reason: Valid}

- name: no client yet
  want: Progressing
  says: unable to create client
  object:
    apiVersion: external-secrets.io/v1
    kind: SecretStore
    metadata: {generation: 1}
    status:
      conditions:
        - {type: Ready, status: "False", reason: InvalidProviderConfig, message: "unable to create client"}

- name: in every namespace
  want: Ready
  object:
    apiVersion: external-secrets.io/v1
    kind: ClusterExternalSecret
    metadata: {generation: 1}
    status:
      conditions:
        - {type: Ready, status: "True"}

- name: one namespace has failed
  want: Progressing
  says: already exists
  object:
    apiVersion: external-secrets.io/v1
    kind: ClusterExternalSecret
    metadata: {generation: 1}
    status:
      failedNamespaces: [{namespace: shop, reason: it already exists}]
      conditions:
        - {type: Ready, status: "False"}

- name: a generator
  want: Ready
  object:
    apiVersion: generators.external-secrets.io/v1alpha1
    kind: Password
    metadata: {generation: 1}

- name: a change meets an immutable Secret
  want: Failed
  says: immutable
  object:
    apiVersion: external-secrets.io/v1
    kind: ExternalSecret
    metadata: {generation: 2}
    spec: {refreshInterval: 1h}
    status: {syncedResourceVersion: 1-abc, conditions: [{type: Ready, status: "False", message: target is immutable}]}
