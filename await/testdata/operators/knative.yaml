- name: a service is ready
  want: Ready
  object:
    apiVersion: serving.knative.dev/v1
    kind: Service
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "True"}

- name: traffic is not migrated
  want: Progressing
  says: TrafficNotMigrated
  object:
    apiVersion: serving.knative.dev/v1
    kind: Service
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "Unknown", reason: TrafficNotMigrated}

- name: the first revision has failed
  want: Failed
  says: Unable to fetch image
  object:
    apiVersion: serving.knative.dev/v1
    kind: Service
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: ConfigurationsReady, status: "False", reason: RevisionFailed, message: "Unable to fetch image"}
        - {type: Ready, status: "False", reason: RevisionMissing, message: "no ready revision"}

- name: the revision waits for a node
  want: Progressing
  says: 0/3 nodes
  object:
    apiVersion: serving.knative.dev/v1
    kind: Service
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: ConfigurationsReady, status: "False", reason: RevisionFailed, message: "0/3 nodes are available"}
        - {type: Ready, status: "False", reason: RevisionMissing, message: "no ready revision"}

- name: the failure is about an older spec
  want: Unobserved
  object:
    apiVersion: serving.knative.dev/v1
    kind: Configuration
    metadata: {generation: 2}
    status:
      observedGeneration: 1
      conditions:
        - {type: Ready, status: "False", reason: RevisionFailed}

- name: a revision is scaled to zero
  want: Ready
  object:
    apiVersion: serving.knative.dev/v1
    kind: Revision
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Active, status: "False", reason: NoTraffic}
        - {type: Ready, status: "True"}

- name: a revision crashes
  want: Failed
  says: Container failed
  object:
    apiVersion: serving.knative.dev/v1
    kind: Revision
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "False", reason: ExitCode1, message: "Container failed with: panic"}

- name: a revision is unschedulable
  want: Progressing
  object:
    apiVersion: serving.knative.dev/v1
    kind: Revision
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "False", reason: Unschedulable}

- name: a route is ready
  want: Ready
  object:
    apiVersion: serving.knative.dev/v1
    kind: Route
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "True"}

- name: a route waits for its target
  want: Progressing
  object:
    apiVersion: serving.knative.dev/v1
    kind: Route
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "False", reason: ConfigurationMissing}

- name: a broker is ready
  want: Ready
  object:
    apiVersion: eventing.knative.dev/v1
    kind: Broker
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "True"}

- name: a source waits for its sink
  want: Progressing
  object:
    apiVersion: sources.knative.dev/v1
    kind: PingSource
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "False", reason: NotFound}

- name: the name of the revision is taken
  want: Failed
  object:
    apiVersion: serving.knative.dev/v1
    kind: Service
    metadata: {generation: 2}
    status: {conditions: [{type: Ready, status: "False", reason: RevisionNameTaken}]}
