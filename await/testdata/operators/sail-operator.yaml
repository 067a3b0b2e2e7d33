- name: the revision is ready
  want: Ready
  object:
    apiVersion: sailoperator.io/v1
    kind: Istio
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      activeRevisionName: default
      conditions:
        - {type: Reconciled, status: "True"}
        - {type: Ready, status: "True"}
        - {type: DependenciesHealthy, status: "True"}
  other: {apiVersion: sailoperator.io/v1, kind: IstioRevision, metadata: {name: default, generation: 2}, status: {observedGeneration: 2, conditions: [{type: Reconciled, status: "True"}, {type: Ready, status: "True"}]}}

- name: the revision has not seen the change
  want: Progressing
  object:
    apiVersion: sailoperator.io/v1
    kind: Istio
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      activeRevisionName: default
      conditions:
        - {type: Reconciled, status: "True"}
        - {type: Ready, status: "True"}
        - {type: DependenciesHealthy, status: "True"}
  other: {apiVersion: sailoperator.io/v1, kind: IstioRevision, metadata: {name: default, generation: 2}, status: {observedGeneration: 1, conditions: [{type: Reconciled, status: "True"}, {type: Ready, status: "True"}]}}

- name: the CNI is missing
  want: Progressing
  says: IstioCNI resource does not exist
  object:
    apiVersion: sailoperator.io/v1
    kind: Istio
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      activeRevisionName: default
      conditions:
        - {type: Reconciled, status: "True"}
        - {type: Ready, status: "True"}
        - {type: DependenciesHealthy, status: "False", reason: IstioCNINotFound, message: 'IstioCNI resource does not exist'}
  other: {apiVersion: sailoperator.io/v1, kind: IstioRevision, metadata: {name: default, generation: 2}, status: {observedGeneration: 2, conditions: [{type: Reconciled, status: "True"}, {type: Ready, status: "True"}]}}

- name: the version is too old
  want: Failed
  says: end-of-life
  object:
    apiVersion: sailoperator.io/v1
    kind: Istio
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Reconciled, status: "False", reason: ReconcileError, message: 'validation error: version "v1.21.0" is end-of-life'}

- name: the CNI is ready
  want: Ready
  object:
    apiVersion: sailoperator.io/v1
    kind: IstioCNI
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Reconciled, status: "True"}
        - {type: Ready, status: "True"}

- name: its pods are not ready
  want: Progressing
  says: not all istio-cni-node pods
  object:
    apiVersion: sailoperator.io/v1
    kind: IstioCNI
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Reconciled, status: "True"}
        - {type: Ready, status: "False", reason: DaemonSetNotReady, message: 'not all istio-cni-node pods are ready'}

- name: the namespace may still come
  want: Progressing
  says: istio-cni
  object:
    apiVersion: sailoperator.io/v1
    kind: IstioCNI
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Reconciled, status: "False", reason: ReconcileError, message: 'error reconciling resource: validation error: namespace "istio-cni" doesn''t exist'}

- name: the revision is invalid
  want: Failed
  says: values not set
  object:
    apiVersion: sailoperator.io/v1
    kind: IstioRevision
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Reconciled, status: "False", reason: ReconcileError, message: 'error reconciling resource: validation error: values not set'}

- name: nothing uses the tag
  want: Ready
  object:
    apiVersion: sailoperator.io/v1
    kind: IstioRevisionTag
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      state: NotReferencedByAnything
      conditions:
        - {type: Reconciled, status: "True"}
        - {type: InUse, status: "False", reason: NotReferencedByAnything}

- name: the target of the tag is missing
  want: Progressing
  object:
    apiVersion: sailoperator.io/v1
    kind: IstioRevisionTag
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Reconciled, status: "False", reason: RefNotFound}

- name: its revision is invalid
  want: Failed
  says: "values not set"
  object:
    apiVersion: sailoperator.io/v1
    kind: Istio
    metadata: {generation: 2}
    status: {observedGeneration: 2, conditions: [{type: Reconciled, status: "False", reason: ReconcileError, message: "error reconciling resource: validation error: values not set"}]}
