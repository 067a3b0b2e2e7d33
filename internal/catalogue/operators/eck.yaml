# Yellow is the best that a single node can be once an index has replicas.
- group: elasticsearch.k8s.elastic.co
  kind: Elasticsearch
  source:
    - elastic/cloud-on-k8s pkg/controller/elasticsearch/elasticsearch_controller.go
    - elastic/cloud-on-k8s pkg/controller/elasticsearch/reconcile/state.go
    - elastic/cloud-on-k8s pkg/controller/common/statefulset/validation.go
  paused-when: &paused
    - metadata.annotations['eck.k8s.elastic.co/managed'] == 'false'
    - metadata.annotations['eck.k8s.elastic.co/pause-orchestration'] == 'true'
    - metadata.annotations['common.k8s.elastic.co/pause'] == 'true'
  ready-when:
    - status.phase in ['Ready', 'Operational'] # The second is from before ECK 1.0.
    - status.health in ['green', 'yellow']
    - &version "!has(status.version) || status.version == spec.version"
    # CEL has no sum, so this adds up the first six node sets.
    - >-
      !has(status.availableNodes) || [spec.?nodeSets.orValue([]).map(set, set.?count.orValue(0)) + [0, 0, 0, 0, 0, 0]].all(n,
      status.availableNodes >= n[0] + n[1] + n[2] + n[3] + n[4] + n[5])
  fail-when: status.phase == 'Invalid'
  message: conditions.ReconciliationComplete.message

# Green only means that the Deployment is available, which it is during a rollout.
- group: "*.k8s.elastic.co"
  kind: [Kibana, ApmServer, EnterpriseSearch, ElasticMapsServer, PackageRegistry]
  source:
    - elastic/cloud-on-k8s pkg/controller/common/status.go
    - elastic/cloud-on-k8s pkg/controller/kibana/driver.go
  paused-when: *paused
  ready-when:
    - status.health == 'green'
    - "!has(status.availableNodes) || status.availableNodes >= spec.?count.orValue(0)"
    - "!has(status.version) || status.version == spec.version || spec.?count.orValue(0) == 0"
  also:
    resource: apps/v1/deployments
    if-present: true
    name: >-
      metadata.name + {'Kibana': '-kb', 'ApmServer': '-apm-server', 'EnterpriseSearch': '-ent',
      'ElasticMapsServer': '-ems', 'PackageRegistry': '-epr'}[self.kind]

# In the next four, green counts old pods too, and health is red when no pods are wanted.
- group: "*.k8s.elastic.co"
  kind: [Agent, Beat]
  when: has(spec.daemonSet)
  source: [elastic/cloud-on-k8s pkg/controller/agent/reconcile.go, elastic/cloud-on-k8s pkg/controller/beat/common/reconcile.go]
  paused-when: *paused
  ready-when: [status.health == 'green', *version]
  also:
    resource: apps/v1/daemonsets
    if-present: true
    name: &workload "metadata.name + (self.kind == 'Beat' ? '-beat-' + spec.type : '-agent')"

- group: "*.k8s.elastic.co"
  kind: [Agent, Beat]
  when: "!has(spec.statefulSet)"
  source: [elastic/cloud-on-k8s pkg/controller/agent/reconcile.go, elastic/cloud-on-k8s pkg/controller/beat/common/reconcile.go]
  paused-when: *paused
  ready-when:
    - status.health == 'green' || spec.deployment.replicas == 0
    - "!has(status.version) || status.version == spec.version || spec.deployment.replicas == 0"
  also:
    resource: apps/v1/deployments
    if-present: true
    name: *workload

- group: "*.k8s.elastic.co"
  kind: Agent
  source: elastic/cloud-on-k8s pkg/controller/agent/reconcile.go
  paused-when: *paused
  ready-when:
    - status.health == 'green' || spec.statefulSet.replicas == 0
    - "!has(status.version) || status.version == spec.version || spec.statefulSet.replicas == 0"
  also:
    resource: apps/v1/statefulsets
    if-present: true
    name: *workload

# Its first releases report counts and no health. expectedNodes is the number of pods that exist.
- group: "*.k8s.elastic.co"
  kind: Logstash
  source: elastic/cloud-on-k8s pkg/controller/logstash/reconcile.go
  paused-when: *paused
  ready-when:
    - status.health == 'green' || !has(status.health) && has(status.availableNodes) || spec.count == 0
    - "!has(status.availableNodes) || status.availableNodes >= spec.?count.orValue(0)"
    - "!has(status.version) || status.version == spec.version || spec.?count.orValue(0) == 0"
  also:
    resource: apps/v1/statefulsets
    if-present: true
    name: metadata.name + '-ls'

- group: "*.k8s.elastic.co"
  kind: [StackConfigPolicy, AutoOpsAgentPolicy]
  source:
    - elastic/cloud-on-k8s pkg/controller/stackconfigpolicy/controller.go
    - elastic/cloud-on-k8s pkg/controller/autoops/state.go
  paused-when: *paused
  ready-when: status.phase in ['Ready', 'NoMonitoredResources']
  fail-when: status.phase == 'Invalid' && self.kind == 'StackConfigPolicy'
  # An AutoOpsAgentPolicy is also invalid while its Secret is missing.
  stuck-when: status.phase == 'Invalid'
  stuck-for: 30s
  message: >-
    status.details.elasticsearch.map(name, status.details.elasticsearch[name].?error.?message.orValue(''))
    .filter(text, text != '')[0]

- group: autoscaling.k8s.elastic.co
  kind: ElasticsearchAutoscaler
  source: elastic/cloud-on-k8s pkg/controller/autoscaling/elasticsearch/controller.go
  no-pods: true
  paused-when: metadata.annotations['eck.k8s.elastic.co/managed'] == 'false'
  ready-when: [condition=Active, condition=Healthy]
