- name: active
  want: Ready
  object:
    apiVersion: kro.run/v1alpha1
    kind: ResourceGraphDefinition
    metadata: {generation: 2}
    status:
      state: Active
      conditions:
        - {type: Ready, status: "True", observedGeneration: 2}

- name: active for the last spec
  want: Unobserved
  object:
    apiVersion: kro.run/v1alpha1
    kind: ResourceGraphDefinition
    metadata: {generation: 2}
    status:
      state: Active
      conditions:
        - {type: Ready, status: "True", observedGeneration: 1}

- name: active in an early release
  want: Ready
  object:
    apiVersion: kro.run/v1alpha1
    kind: ResourceGraphDefinition
    metadata: {generation: 2}
    status:
      state: Active
      conditions:
        - {type: GraphVerified, status: "True"}

- name: the graph has a cycle
  want: Failed
  says: "cycle"
  object:
    apiVersion: kro.run/v1alpha1
    kind: ResourceGraphDefinition
    metadata: {generation: 2}
    status:
      state: Inactive
      conditions:
        - {type: GraphAccepted, status: "False", reason: InvalidResourceGraph, message: "graph contains a cycle", observedGeneration: 2}
        - {type: Ready, status: "False", reason: InvalidResourceGraph, message: "graph contains a cycle", observedGeneration: 2}

- name: a CRD is yet to come
  want: Progressing
  says: "resource db"
  object:
    apiVersion: kro.run/v1alpha1
    kind: ResourceGraphDefinition
    metadata: {generation: 2}
    status:
      state: Inactive
      conditions:
        - {type: GraphAccepted, status: "False", reason: InvalidResourceGraph, message: "failed to get schema for resource db", observedGeneration: 2}
        - {type: Ready, status: "False", reason: InvalidResourceGraph, message: "failed to get schema for resource db", observedGeneration: 2}

- name: an early release rejects the graph
  want: Failed
  says: "cycle"
  object:
    apiVersion: kro.run/v1alpha1
    kind: ResourceGraphDefinition
    metadata: {generation: 2}
    status:
      state: Inactive
      conditions:
        - {type: GraphVerified, status: "False", reason: graph contains a cycle}

- name: an instance is ready
  want: Ready
  object:
    apiVersion: kro.run/v1alpha1
    kind: WebApp
    metadata: {generation: 2}
    status:
      state: ACTIVE
      conditions:
        - {type: Ready, status: "True", observedGeneration: 2}

- name: an instance of an early release
  want: Ready
  object:
    apiVersion: kro.run/v1alpha1
    kind: WebApp
    metadata: {generation: 2}
    status:
      state: ACTIVE
      conditions:
        - {type: InstanceSynced, status: "True", observedGeneration: 2}

- name: an instance retries
  want: Progressing
  says: "cannot apply"
  object:
    apiVersion: kro.run/v1alpha1
    kind: WebApp
    metadata: {generation: 2}
    status:
      state: ERROR
      conditions:
        - {type: Ready, status: "False", reason: NotReady, message: "cannot apply the Service", observedGeneration: 2}

- name: an instance is suspended
  want: Suspended
  object:
    apiVersion: kro.run/v1alpha1
    kind: WebApp
    metadata: {annotations: {kro.run/reconcile: suspended}}
