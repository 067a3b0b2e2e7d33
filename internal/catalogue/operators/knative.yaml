# A revision counts as failed from its first crash, and also while its pod waits for a node.
# It recovers from both, so a crash gets some time and the scheduler's message is no failure.
- group: serving.knative.dev
  kind: [Service, Configuration]
  source:
    - knative/serving pkg/reconciler/service/service.go
    - knative/serving pkg/reconciler/configuration/configuration.go
    - knative/serving pkg/reconciler/revision/reconcile_resources.go
    - knative/serving pkg/apis/serving/v1/route_lifecycle.go
  ready-when: condition=Ready
  fail-when: conditions.Ready.status == 'False' && conditions.Ready.reason in ['RevisionNameTaken', 'RevisionNotOwned', 'NotOwned']
  stuck-when: >-
    conditions.Ready.status == 'False' && conditions.Ready.reason in ['RevisionFailed', 'RevisionMissing'] &&
    !(conditions.Ready.message + conditions.ConfigurationsReady.message).matches('nodes (are )?available')
  stuck-for: 30s
  message: condition=ConfigurationsReady=False

- group: serving.knative.dev
  kind: Revision
  source: knative/serving pkg/reconciler/revision/reconcile_resources.go
  ready-when: condition=Ready
  fail-when: conditions.Ready.status == 'False' && conditions.Ready.reason in ['ProgressDeadlineExceeded', 'NotOwned']
  stuck-when: conditions.Ready.status == 'False' && !(conditions.Ready.reason in ['Unschedulable', 'SchedulingGated'])
  stuck-for: 30s

# From here on, Ready is False also while a target, broker or sink has yet to appear.
- group: serving.knative.dev
  kind: [Route, DomainMapping]
  source:
    - knative/serving pkg/apis/serving/v1/route_lifecycle.go
    - knative/serving pkg/apis/serving/v1beta1/domainmapping_lifecycle.go
  ready-when: condition=Ready

- group: [eventing.knative.dev, flows.knative.dev, messaging.knative.dev, sinks.knative.dev, sources.knative.dev]
  kind: [ApiServerSource, Broker, Channel, ContainerSource, EventPolicy, EventTransform, EventType,
    InMemoryChannel, IntegrationSink, IntegrationSource, JobSink, Parallel, PingSource, RequestReply,
    Sequence, SinkBinding, Subscription, Trigger]
  source:
    - knative/eventing cmd/controller/main.go
    - knative/eventing pkg/apis/eventing/v1/broker_lifecycle.go
    - knative/eventing pkg/reconciler/eventtype/eventtype.go
  ready-when: condition=Ready
