- name: ready and idle
  want: Ready
  object:
    apiVersion: keda.sh/v1alpha1
    kind: ScaledObject
    metadata: {generation: 1}
    status:
      conditions:
        - {type: Ready, status: "True", reason: ScaledObjectReady}
        - {type: Active, status: "False", reason: ScalerNotActive}

- name: its target is yet to come
  want: Progressing
  says: not found
  object:
    apiVersion: keda.sh/v1alpha1
    kind: ScaledObject
    metadata: {generation: 1}
    status:
      conditions:
        - {type: Ready, status: "False", reason: ScaledObjectCheckFailed, message: "target not found"}

- name: paused
  want: Suspended
  object:
    apiVersion: keda.sh/v1alpha1
    kind: ScaledObject
    metadata: {generation: 1, annotations: {autoscaling.keda.sh/paused: "true"}}

- name: paused at a count
  want: Suspended
  object:
    apiVersion: keda.sh/v1alpha1
    kind: ScaledObject
    metadata: {generation: 1, annotations: {autoscaling.keda.sh/paused-replicas: "0"}}

- name: not used yet
  want: Ready
  object:
    apiVersion: keda.sh/v1alpha1
    kind: TriggerAuthentication
    metadata: {generation: 1}

- name: active
  want: Ready
  object:
    apiVersion: eventing.keda.sh/v1alpha1
    kind: CloudEventSource
    metadata: {generation: 1}
    status:
      conditions:
        - {type: Active, status: "True", reason: CloudEventSourceActive}

- name: not set up yet
  want: Progressing
  object:
    apiVersion: eventing.keda.sh/v1alpha1
    kind: CloudEventSource
    metadata: {generation: 1}
    status:
      conditions:
        - {type: Active, status: "Unknown"}

- name: a fallback stands in
  want: Progressing
  says: FallbackExists
  object:
    apiVersion: keda.sh/v1alpha1
    kind: ScaledObject
    metadata: {generation: 2}
    status: {conditions: [{type: Ready, status: "True"}, {type: Fallback, status: "True", reason: FallbackExists}]}
