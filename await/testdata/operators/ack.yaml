- name: a field export
  want: Ready
  object:
    apiVersion: services.k8s.aws/v1alpha1
    kind: FieldExport
    metadata: {generation: 2}

- name: adopted
  want: Ready
  object:
    apiVersion: services.k8s.aws/v1alpha1
    kind: AdoptedResource
    metadata: {generation: 2}
    status:
      conditions:
        - {type: ACK.Adopted, status: "True"}

- name: not adopted
  want: Progressing
  says: not found
  object:
    apiVersion: services.k8s.aws/v1alpha1
    kind: AdoptedResource
    metadata: {generation: 2}
    status:
      conditions:
        - {type: ACK.Adopted, status: "False", message: resource not found}

- name: synced
  want: Ready
  object:
    apiVersion: rds.services.k8s.aws/v1alpha1
    kind: DBInstance
    metadata: {generation: 2}
    status:
      conditions:
        - {type: ACK.ResourceSynced, status: "True"}

- name: being created
  want: Progressing
  object:
    apiVersion: rds.services.k8s.aws/v1alpha1
    kind: DBInstance
    metadata: {generation: 2}
    status:
      conditions:
        - {type: ACK.ResourceSynced, status: "False"}

- name: a recoverable error
  want: Progressing
  says: throttled
  object:
    apiVersion: rds.services.k8s.aws/v1alpha1
    kind: DBInstance
    metadata: {generation: 2}
    status:
      conditions:
        - {type: ACK.ResourceSynced, status: "Unknown"}
        - {type: ACK.Recoverable, status: "True", message: throttled}

- name: a reference is not ready
  want: Progressing
  says: subnet group
  object:
    apiVersion: rds.services.k8s.aws/v1alpha1
    kind: DBInstance
    metadata: {generation: 2}
    status:
      conditions:
        - {type: ACK.ReferencesResolved, status: "Unknown", message: the subnet group is not synced}

- name: a terminal error
  want: Failed
  says: InvalidParameterValue
  object:
    apiVersion: rds.services.k8s.aws/v1alpha1
    kind: DBInstance
    metadata: {generation: 2}
    status:
      conditions:
        - {type: ACK.ResourceSynced, status: "False"}
        - {type: ACK.Terminal, status: "True", message: InvalidParameterValue}

- name: an export is retried
  want: Progressing
  says: no such ConfigMap
  object:
    apiVersion: services.k8s.aws/v1alpha1
    kind: FieldExport
    metadata: {generation: 2}
    status: {conditions: [{type: ACK.Recoverable, status: "True", message: no such ConfigMap}]}

- name: an export has a bad path
  want: Failed
  says: bad path
  object:
    apiVersion: services.k8s.aws/v1alpha1
    kind: FieldExport
    metadata: {generation: 2}
    status: {conditions: [{type: ACK.Terminal, status: "True", message: bad path}]}

- name: a role selector
  want: Ready
  object:
    apiVersion: services.k8s.aws/v1alpha1
    kind: IAMRoleSelector
    metadata: {generation: 2}
