- name: provisioned
  want: Ready
  object:
    apiVersion: resources.azure.com/v1api20200601
    kind: ResourceGroup
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Ready, status: "True", reason: Succeeded, observedGeneration: 2}

- name: a warning is retried
  want: Progressing
  says: owner is missing
  object:
    apiVersion: resources.azure.com/v1api20200601
    kind: ResourceGroup
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Ready, status: "False", reason: WaitingForOwner, message: the owner is missing, observedGeneration: 2, severity: Warning}

- name: an error about an older spec
  want: Unobserved
  object:
    apiVersion: resources.azure.com/v1api20200601
    kind: ResourceGroup
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Ready, status: "False", reason: BadRequest, observedGeneration: 1, severity: Error}

- name: a fatal error
  want: Failed
  says: name is taken
  object:
    apiVersion: storage.azure.com/v20250601
    kind: StorageAccount
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Ready, status: "False", reason: StorageAccountAlreadyTaken, message: the name is taken, observedGeneration: 2, severity: Error}

- name: a database user
  want: Ready
  object:
    apiVersion: sql.azure.com/v1
    kind: User
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Ready, status: "True", reason: Succeeded, observedGeneration: 2}
