# Yellow is the best that a single node can be once an index has replicas.
- group: elasticsearch.k8s.elastic.co
  kind: Elasticsearch
  source:
    - elastic/cloud-on-k8s pkg/controller/elasticsearch/elasticsearch_controller.go
    - elastic/cloud-on-k8s pkg/controller/elasticsearch/reconcile/state.go
  paused-when:
    - metadata.annotations['eck.k8s.elastic.co/managed'] == 'false'
    - metadata.annotations['eck.k8s.elastic.co/pause-orchestration'] == 'true'
    - metadata.annotations['common.k8s.elastic.co/pause'] == 'true'
  ready-when:
    - status.phase == 'Ready'
    - status.health in ['green', 'yellow']
    - status.?version.orValue(spec.version) == spec.version
  stuck-when: status.phase == 'Invalid'
  # A pod template is also invalid while something that it needs is missing.
  stuck-for: 30s
  message: conditions.ReconciliationComplete.message

# Green only means that the Deployment is available, which it is during a rollout.
- group: "*.k8s.elastic.co"
  kind: [Kibana, ApmServer, EnterpriseSearch, ElasticMapsServer, PackageRegistry]
  source:
    - elastic/cloud-on-k8s pkg/controller/common/status.go
    - elastic/cloud-on-k8s pkg/controller/kibana/driver.go
  paused-when:
    - metadata.annotations['eck.k8s.elastic.co/managed'] == 'false'
    - metadata.annotations['eck.k8s.elastic.co/pause-orchestration'] == 'true'
    - metadata.annotations['common.k8s.elastic.co/pause'] == 'true'
  ready-when:
    - status.health == 'green'
    - status.?version.orValue(spec.version) == spec.version || spec.?count.orValue(0) == 0
  also:
    resource: apps/v1/deployments
    name: >-
      metadata.name + {'Kibana': '-kb', 'ApmServer': '-apm-server', 'EnterpriseSearch': '-ent',
      'ElasticMapsServer': '-ems', 'PackageRegistry': '-epr'}[self.kind]
    ready-when:
      - status.observedGeneration >= metadata.generation
      - status.?updatedReplicas.orValue(0) == spec.replicas
      - status.?replicas.orValue(0) == spec.replicas
      - status.?availableReplicas.orValue(0) == spec.replicas

# In the next three, green counts old pods too, and health is red when no pods are wanted.
- group: "*.k8s.elastic.co"
  kind: [Agent, Beat]
  when: has(spec.daemonSet)
  source: [elastic/cloud-on-k8s pkg/controller/agent/reconcile.go, elastic/cloud-on-k8s pkg/controller/beat/common/reconcile.go]
  paused-when:
    - metadata.annotations['eck.k8s.elastic.co/managed'] == 'false'
    - metadata.annotations['eck.k8s.elastic.co/pause-orchestration'] == 'true'
    - metadata.annotations['common.k8s.elastic.co/pause'] == 'true'
  ready-when:
    - status.health == 'green' || status.health == 'red' && !has(status.expectedNodes)
    - status.?version.orValue(spec.version) == spec.version || !has(status.expectedNodes)
  also:
    resource: apps/v1/daemonsets
    name: "metadata.name + (self.kind == 'Beat' ? '-beat-' + spec.type : '-agent')"
    ready-when:
      - status.observedGeneration >= metadata.generation
      - status.?updatedNumberScheduled.orValue(0) == status.desiredNumberScheduled || spec.updateStrategy.type == 'OnDelete'
      - status.numberReady == status.desiredNumberScheduled

- group: "*.k8s.elastic.co"
  kind: [Agent, Beat]
  when: has(spec.deployment)
  source: [elastic/cloud-on-k8s pkg/controller/agent/reconcile.go, elastic/cloud-on-k8s pkg/controller/beat/common/reconcile.go]
  paused-when:
    - metadata.annotations['eck.k8s.elastic.co/managed'] == 'false'
    - metadata.annotations['eck.k8s.elastic.co/pause-orchestration'] == 'true'
    - metadata.annotations['common.k8s.elastic.co/pause'] == 'true'
  ready-when:
    - status.health == 'green' || status.health == 'red' && !has(status.expectedNodes)
    - status.?version.orValue(spec.version) == spec.version || !has(status.expectedNodes)
  also:
    resource: apps/v1/deployments
    name: "metadata.name + (self.kind == 'Beat' ? '-beat-' + spec.type : '-agent')"
    ready-when:
      - status.observedGeneration >= metadata.generation
      - status.?updatedReplicas.orValue(0) == spec.replicas
      - status.?replicas.orValue(0) == spec.replicas
      - status.?availableReplicas.orValue(0) == spec.replicas

- group: "*.k8s.elastic.co"
  kind: [Agent, Logstash]
  source: [elastic/cloud-on-k8s pkg/controller/agent/reconcile.go, elastic/cloud-on-k8s pkg/controller/logstash/reconcile.go]
  paused-when:
    - metadata.annotations['eck.k8s.elastic.co/managed'] == 'false'
    - metadata.annotations['eck.k8s.elastic.co/pause-orchestration'] == 'true'
    - metadata.annotations['common.k8s.elastic.co/pause'] == 'true'
  ready-when:
    - status.health == 'green' || status.health == 'red' && !has(status.expectedNodes)
    - status.?version.orValue(spec.version) == spec.version || !has(status.expectedNodes)
  also:
    resource: apps/v1/statefulsets
    name: "metadata.name + (self.kind == 'Logstash' ? '-ls' : '-agent')"
    ready-when:
      - status.observedGeneration >= metadata.generation
      - >-
        status.?updatedReplicas.orValue(0) + spec.updateStrategy.?rollingUpdate.?partition.orValue(0) >= spec.replicas ||
        spec.updateStrategy.type == 'OnDelete'
      - status.?readyReplicas.orValue(0) == spec.replicas

- group: "*.k8s.elastic.co"
  kind: [StackConfigPolicy, AutoOpsAgentPolicy]
  source:
    - elastic/cloud-on-k8s pkg/controller/stackconfigpolicy/controller.go
    - elastic/cloud-on-k8s pkg/controller/autoops/state.go
  paused-when:
    - metadata.annotations['eck.k8s.elastic.co/managed'] == 'false'
    - metadata.annotations['eck.k8s.elastic.co/pause-orchestration'] == 'true'
    - metadata.annotations['common.k8s.elastic.co/pause'] == 'true'
  ready-when: status.phase in ['Ready', 'NoMonitoredResources']
  stuck-when: status.phase == 'Invalid'
  # An AutoOpsAgentPolicy is also invalid while its Secret is missing.
  stuck-for: 60s
  message: >-
    status.details.elasticsearch.map(name, status.details.elasticsearch[name].?error.?message.orValue(''))
    .filter(text, text != '')[0]

- group: autoscaling.k8s.elastic.co
  kind: ElasticsearchAutoscaler
  source: elastic/cloud-on-k8s pkg/controller/autoscaling/elasticsearch/controller.go
  paused-when: metadata.annotations['eck.k8s.elastic.co/managed'] == 'false'
  ready-when: [condition=Active, condition=Healthy]
