# Deployed means that the workload is stored, not that it runs.
- group: argoproj.io
  kind: EventBus
  source:
    - argoproj/argo-events pkg/reconciler/eventbus/controller.go
    - argoproj/argo-events pkg/reconciler/eventbus/installer/jetstream.go
    - argoproj/argo-events pkg/reconciler/eventbus/installer/nats.go
  ready-when: [condition=Deployed, condition=Configured]
  fail-when: condition=Configured=False
  also:
    resource: apps/v1/statefulsets
    if-present: true
    name: "has(spec.jetstream) ? 'eventbus-' + metadata.name + '-js' : has(spec.nats.native) ? 'eventbus-' + metadata.name + '-stan' : ''"

# Deployed=False is retried: the EventBus may be yet to come.
- group: argoproj.io
  kind: EventSource
  source:
    - argoproj/argo-events pkg/reconciler/eventsource/validate.go
    - argoproj/argo-events pkg/reconciler/eventsource/resource.go
  ready-when: [condition=Deployed, condition=SourcesProvided]
  fail-when: condition=SourcesProvided=False

- group: argoproj.io
  kind: Sensor
  source:
    - argoproj/argo-events pkg/reconciler/sensor/validate.go
    - argoproj/argo-events pkg/reconciler/sensor/resource.go
  ready-when: [condition=Deployed, condition=DependenciesProvided, condition=TriggersProvided]
  fail-when: [condition=DependenciesProvided=False, condition=TriggersProvided=False]
