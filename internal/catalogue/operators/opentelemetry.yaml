# A collector's Ready says only that its workload is written, and older releases have no conditions.
# So the workload decides. A sidecar has none.
- group: opentelemetry.io
  kind: OpenTelemetryCollector
  when: spec.mode == 'sidecar'
  source:
    - open-telemetry/opentelemetry-operator internal/status/collector/handle.go
    - open-telemetry/opentelemetry-operator internal/status/collector/collector.go
  paused-when: spec.managementState == 'unmanaged'
  ready-when: "!has(conditions.Ready) || conditions.Ready.status == 'True'"

- group: opentelemetry.io
  kind: OpenTelemetryCollector
  when: spec.mode == 'daemonset'
  source:
    - open-telemetry/opentelemetry-operator internal/status/collector/handle.go
    - open-telemetry/opentelemetry-operator internal/status/collector/collector.go
  paused-when: spec.managementState == 'unmanaged'
  ready-when:
    - "!has(conditions.Ready) || conditions.Ready.status == 'True'"
    - &pods >-
      !has(status.scale.statusReplicas) || status.scale.statusReplicas.endsWith('/0') ||
      status.scale.statusReplicas.startsWith(string(status.scale.?replicas.orValue(spec.?replicas.orValue(1))) + '/')
  also:
    resource: apps/v1/daemonsets
    name: metadata.name + '-collector'
    if-present: true

- group: opentelemetry.io
  kind: OpenTelemetryCollector
  when: spec.mode == 'statefulset'
  source:
    - open-telemetry/opentelemetry-operator internal/status/collector/handle.go
    - open-telemetry/opentelemetry-operator internal/status/collector/collector.go
  paused-when: spec.managementState == 'unmanaged'
  ready-when:
    - "!has(conditions.Ready) || conditions.Ready.status == 'True'"
    - *pods
  also:
    resource: apps/v1/statefulsets
    name: metadata.name + '-collector'
    if-present: true

- group: opentelemetry.io
  kind: OpenTelemetryCollector
  source:
    - open-telemetry/opentelemetry-operator internal/status/collector/handle.go
    - open-telemetry/opentelemetry-operator internal/status/collector/collector.go
  paused-when: spec.managementState == 'unmanaged'
  ready-when:
    - "!has(conditions.Ready) || conditions.Ready.status == 'True'"
    - *pods
  also:
    resource: apps/v1/deployments
    name: metadata.name + '-collector'
    if-present: true

# Their whole status is a version, which is left out for a custom image.
- group: opentelemetry.io
  kind: [TargetAllocator, OpAMPBridge]
  source:
    - open-telemetry/opentelemetry-operator internal/status/targetallocator/handle.go
    - open-telemetry/opentelemetry-operator internal/status/opampbridge/handle.go
  paused-when: spec.managementState == 'unmanaged'
  may-not-report: true
  ready-when: has(status.version)
  also:
    resource: apps/v1/deployments
    name: "metadata.name + (self.kind == 'OpAMPBridge' ? '-opamp-bridge' : '-targetallocator')"
    if-present: true

- group: opentelemetry.io
  kind: ClusterObservability
  source: open-telemetry/opentelemetry-operator internal/status/clusterobservability/handle.go
  ready-when: status.phase == 'Ready'
  message: status.message

- group: opentelemetry.io
  kind: Instrumentation
  source: open-telemetry/opentelemetry-operator apis/v1alpha1/instrumentation_types.go
  never-reports: true
