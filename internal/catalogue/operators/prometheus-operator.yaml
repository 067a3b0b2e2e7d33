# Available counts the pods of StatefulSets, so it stays False for an agent that runs as a DaemonSet.
- group: monitoring.coreos.com
  kind: PrometheusAgent
  when: spec.mode == 'DaemonSet'
  source: prometheus-operator/prometheus-operator pkg/prometheus/agent/operator.go
  ready-when: condition=Reconciled
  also:
    resource: apps/v1/daemonsets
    name: "'prom-agent-' + metadata.name"
    if-present: true

# Every error is retried. Available counts old pods too, and is Degraded while some are not ready.
- group: monitoring.coreos.com
  kind: [Prometheus, PrometheusAgent, Alertmanager, ThanosRuler]
  source:
    - prometheus-operator/prometheus-operator pkg/prometheus/operator.go
    - prometheus-operator/prometheus-operator pkg/operator/statefulset_reporter.go
    - prometheus-operator/prometheus-operator pkg/operator/resource_reconciler.go
  ready-when:
    - condition=Available
    - condition=Reconciled
    - status.?updatedReplicas == status.?replicas || spec.updateStrategy.type == 'OnDelete'
    - status.?availableReplicas == status.?replicas
  message: condition=Reconciled=False
  # The operator can stamp the new generation on counts from before the StatefulSet began to roll.
  also:
    resource: apps/v1/statefulsets
    name: >-
      {'Prometheus': 'prometheus-', 'PrometheusAgent': 'prom-agent-',
      'Alertmanager': 'alertmanager-', 'ThanosRuler': 'thanos-ruler-'}[self.kind] + metadata.name
    if-present: true

# These get a status only behind a feature gate, and only once a workload selects them.
- group: monitoring.coreos.com
  kind: [ServiceMonitor, PodMonitor, Probe, ScrapeConfig, PrometheusRule, AlertmanagerConfig]
  source: prometheus-operator/prometheus-operator pkg/operator/config.go
  never-reports: true
