- name: rolled out
  want: Ready
  object:
    apiVersion: grafana.integreatly.org/v1beta1
    kind: Grafana
    metadata: {generation: 2}
    spec: {version: 12.0.0}
    status:
      stage: complete
      stageStatus: success
      conditions:
        - {type: GrafanaReady, status: "True", observedGeneration: 2}
  other:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: example-deployment, generation: 3}
    spec: {replicas: 1}
    status: {observedGeneration: 3, replicas: 1, updatedReplicas: 1, availableReplicas: 1}

- name: an old pod has answered
  want: Progressing
  object:
    apiVersion: grafana.integreatly.org/v1beta1
    kind: Grafana
    metadata: {generation: 2}
    spec: {version: 12.0.0}
    status:
      stage: complete
      stageStatus: success
      conditions:
        - {type: GrafanaReady, status: "True", observedGeneration: 2}
  other:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: example-deployment, generation: 3}
    spec: {replicas: 1}
    status: {observedGeneration: 3, replicas: 2, updatedReplicas: 1, availableReplicas: 1}

- name: the rollout has timed out
  want: Failed
  says: ProgressDeadlineExceeded
  object:
    apiVersion: grafana.integreatly.org/v1beta1
    kind: Grafana
    metadata: {generation: 2}
    spec: {version: 12.0.0}
    status:
      stage: complete
      stageStatus: success
      conditions:
        - {type: GrafanaReady, status: "True", observedGeneration: 2}
  other:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: example-deployment, generation: 3}
    spec: {replicas: 1}
    status: {observedGeneration: 3, replicas: 2, updatedReplicas: 1, availableReplicas: 1, conditions: [{type: Progressing, status: "False", reason: ProgressDeadlineExceeded, message: "the new pods timed out"}]}

- name: an external instance, in an older release
  want: Ready
  object:
    apiVersion: grafana.integreatly.org/v1beta1
    kind: Grafana
    metadata: {generation: 2}
    spec: {external: {url: "https://grafana.example"}}
    status: {stage: complete, stageStatus: success}

- name: scaled to zero
  want: Ready
  object:
    apiVersion: grafana.integreatly.org/v1beta1
    kind: Grafana
    metadata: {generation: 2}
    spec: {deployment: {spec: {replicas: 0}}}
    status: {stage: complete, stageStatus: failed, lastMessage: connection refused}
  other:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: example-deployment, generation: 3}
    spec: {replicas: 0}
    status: {observedGeneration: 3}

- name: a stage is retried
  want: Progressing
  says: connection refused
  object:
    apiVersion: grafana.integreatly.org/v1beta1
    kind: Grafana
    metadata: {generation: 2}
    status: {stage: complete, stageStatus: failed, lastMessage: connection refused}

- name: about an older spec
  want: Unobserved
  object:
    apiVersion: grafana.integreatly.org/v1beta1
    kind: Grafana
    metadata: {generation: 3}
    status:
      stage: complete
      stageStatus: success
      conditions:
        - {type: GrafanaReady, status: "True", observedGeneration: 2}

- name: a dashboard is applied
  want: Ready
  object:
    apiVersion: grafana.integreatly.org/v1beta1
    kind: GrafanaDashboard
    metadata: {generation: 2}
    status:
      hash: abc
      conditions:
        - {type: DashboardSynchronized, status: "True", observedGeneration: 2}

- name: an instance refuses a contact point
  want: Progressing
  says: bad request
  object:
    apiVersion: grafana.integreatly.org/v1beta1
    kind: GrafanaContactPoint
    metadata: {generation: 2}
    status:
      conditions:
        - {type: ContactPointSynchronized, status: "False", reason: ApplyFailed, message: "bad request", observedGeneration: 2}

- name: the new folder is missing
  want: Progressing
  says: no such folder
  object:
    apiVersion: grafana.integreatly.org/v1beta1
    kind: GrafanaDashboard
    metadata: {generation: 2}
    status:
      hash: abc
      conditions:
        - {type: DashboardSynchronized, status: "True", observedGeneration: 1}
        - {type: NoMatchingFolder, status: "True", reason: NotFound, message: "no such folder", observedGeneration: 2}

- name: a download is retried
  want: Progressing
  says: timeout
  object:
    apiVersion: grafana.integreatly.org/v1beta1
    kind: GrafanaDashboard
    metadata: {generation: 2}
    status:
      conditions:
        - {type: InvalidSpec, status: "True", reason: InvalidModelResolution, message: "timeout", observedGeneration: 2}

- name: a folder is its own parent
  want: Failed
  says: own parent
  object:
    apiVersion: grafana.integreatly.org/v1beta1
    kind: GrafanaFolder
    metadata: {generation: 2}
    status:
      conditions:
        - {type: InvalidSpec, status: "True", reason: CyclicParent, message: "it is its own parent", observedGeneration: 2}

- name: an older release has applied a data source
  want: Ready
  object:
    apiVersion: grafana.integreatly.org/v1beta1
    kind: GrafanaDatasource
    metadata: {generation: 2}
    status: {hash: abc}

- name: an older release retries a data source
  want: Progressing
  says: bad request
  object:
    apiVersion: grafana.integreatly.org/v1beta1
    kind: GrafanaDatasource
    metadata: {generation: 2}
    status: {hash: abc, lastMessage: bad request}

- name: an older release finds no instance
  want: Progressing
  object:
    apiVersion: grafana.integreatly.org/v1beta1
    kind: GrafanaFolder
    metadata: {generation: 2}
    status: {hash: abc, NoMatchingInstances: true}

- name: a route has no status
  want: Ready
  object:
    apiVersion: grafana.integreatly.org/v1beta1
    kind: GrafanaNotificationPolicyRoute
    metadata: {generation: 2}
