- name: the bus runs
  want: Ready
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: EventBus
    metadata: {generation: 2}
    spec: {jetstream: {version: latest}}
    status:
      conditions:
        - {type: Configured, status: "True"}
        - {type: Deployed, status: "True"}
  other: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: eventbus-example-js, generation: 1}, spec: {replicas: 3}, status: {observedGeneration: 1, updatedReplicas: 3, readyReplicas: 3, availableReplicas: 3}}

- name: the bus is starting
  want: Progressing
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: EventBus
    metadata: {generation: 2}
    spec: {jetstream: {version: latest}}
    status:
      conditions:
        - {type: Configured, status: "True"}
        - {type: Deployed, status: "True"}
  other: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: eventbus-example-js, generation: 1}, spec: {replicas: 3}, status: {observedGeneration: 1, updatedReplicas: 3, readyReplicas: 1, availableReplicas: 1}}

- name: the bus is elsewhere
  want: Ready
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: EventBus
    metadata: {generation: 2}
    spec: {kafka: {url: kafka}}
    status:
      conditions:
        - {type: Configured, status: "True"}
        - {type: Deployed, status: "True"}

- name: the bus is invalid
  want: Failed
  says: "no version"
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: EventBus
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Configured, status: "False", reason: InvalidSpec, message: "no version"}
        - {type: Deployed, status: "Unknown"}

- name: the source is deployed
  want: Ready
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: EventSource
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Deployed, status: "True"}
        - {type: SourcesProvided, status: "True"}

- name: the bus is missing
  want: Progressing
  says: "EventBus not found"
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: EventSource
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Deployed, status: "False", reason: EventBusNotFound, message: "EventBus not found."}
        - {type: SourcesProvided, status: "True"}

- name: the source is invalid
  want: Failed
  says: "Invalid spec"
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: EventSource
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Deployed, status: "Unknown"}
        - {type: SourcesProvided, status: "False", reason: InvalidEventSource, message: "Invalid spec"}

- name: the sensor is deployed
  want: Ready
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Sensor
    metadata: {generation: 2}
    status:
      conditions:
        - {type: DependenciesProvided, status: "True"}
        - {type: Deployed, status: "True"}
        - {type: TriggersProvided, status: "True"}

- name: a trigger is invalid
  want: Failed
  says: "no triggers"
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Sensor
    metadata: {generation: 2}
    status:
      conditions:
        - {type: DependenciesProvided, status: "True"}
        - {type: Deployed, status: "Unknown"}
        - {type: TriggersProvided, status: "False", reason: InvalidTriggers, message: "no triggers"}
