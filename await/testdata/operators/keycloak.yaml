- name: rolled out
  want: Ready
  object:
    apiVersion: k8s.keycloak.org/v2alpha1
    kind: Keycloak
    metadata: {generation: 1}
    status:
      observedGeneration: 1
      conditions:
        - {type: Ready, status: "True", observedGeneration: 1}
        - {type: HasErrors, status: "False", observedGeneration: 1}
        - {type: RollingUpdate, status: "False", observedGeneration: 1}
  other: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: example, generation: 1}, spec: {replicas: 1}, status: {observedGeneration: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}}

- name: an old release writes booleans
  want: Ready
  object:
    apiVersion: k8s.keycloak.org/v2alpha1
    kind: Keycloak
    metadata: {generation: 1}
    status: {conditions: [{type: Ready, status: true}, {type: HasErrors, status: false}]}
  other: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: example, generation: 1}, spec: {replicas: 1}, status: {observedGeneration: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}}

- name: ready before the rollout starts
  want: Progressing
  object:
    apiVersion: k8s.keycloak.org/v2alpha1
    kind: Keycloak
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "True", observedGeneration: 2}
        - {type: HasErrors, status: "False", observedGeneration: 2}
        - {type: RollingUpdate, status: "False", observedGeneration: 2}
  other: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: example, generation: 2}, spec: {replicas: 1}, status: {observedGeneration: 2, readyReplicas: 1, availableReplicas: 1}}

- name: rolling
  want: Progressing
  says: Rolling out
  object:
    apiVersion: k8s.keycloak.org/v2alpha1
    kind: Keycloak
    metadata: {generation: 1}
    status:
      observedGeneration: 1
      conditions:
        - {type: Ready, status: "True", observedGeneration: 1}
        - {type: HasErrors, status: "False", observedGeneration: 1}
        - {type: RollingUpdate, status: "True", observedGeneration: 1, message: "Rolling out deployment update"}

- name: a pod has an error
  want: Progressing
  says: ErrImagePull
  object:
    apiVersion: k8s.keycloak.org/v2alpha1
    kind: Keycloak
    metadata: {generation: 1}
    status:
      observedGeneration: 1
      conditions:
        - {type: Ready, status: "False", observedGeneration: 1}
        - {type: HasErrors, status: "True", observedGeneration: 1, message: "ErrImagePull"}

- name: paused
  want: Suspended
  object:
    apiVersion: k8s.keycloak.org/v2alpha1
    kind: Keycloak
    metadata: {generation: 1, annotations: {operator.keycloak.org/pause: "true"}}

- name: imported
  want: Ready
  object:
    apiVersion: k8s.keycloak.org/v2alpha1
    kind: KeycloakRealmImport
    metadata: {generation: 1}
    status:
      conditions:
        - {type: Done, status: "True"}
        - {type: HasErrors, status: "False"}

- name: the server is not up yet
  want: Progressing
  says: not yet ready
  object:
    apiVersion: k8s.keycloak.org/v2alpha1
    kind: KeycloakRealmImport
    metadata: {generation: 1}
    status:
      conditions:
        - {type: Done, status: "False"}
        - {type: HasErrors, status: "True", message: "Deployment not yet ready"}

- name: the import fails
  want: Failed
  says: Import Job failed
  object:
    apiVersion: k8s.keycloak.org/v2alpha1
    kind: KeycloakRealmImport
    metadata: {generation: 1}
    status:
      conditions:
        - {type: Done, status: "False"}
        - {type: HasErrors, status: "True", message: "Import Job failed"}

- name: the client is stored
  want: Ready
  object:
    apiVersion: k8s.keycloak.org/v2alpha1
    kind: KeycloakOIDCClient
    metadata: {generation: 1}
    status:
      observedGeneration: 1
      conditions:
        - {type: HasErrors, status: "False", observedGeneration: 1}

- name: the server refuses the client
  want: Progressing
  says: status code 503
  object:
    apiVersion: k8s.keycloak.org/v2alpha1
    kind: KeycloakOIDCClient
    metadata: {generation: 1}
    status:
      observedGeneration: 1
      conditions:
        - {type: HasErrors, status: "True", observedGeneration: 1, message: "status code 503"}
