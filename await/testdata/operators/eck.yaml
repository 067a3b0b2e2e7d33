- name: Elasticsearch is green
  want: Ready
  object:
    apiVersion: elasticsearch.k8s.elastic.co/v1
    kind: Elasticsearch
    metadata: {generation: 2}
    spec: {version: 9.1.0}
    status: {observedGeneration: 2, health: green, version: 9.1.0, phase: Ready}
- name: Elasticsearch is yellow on one node
  want: Ready
  object:
    apiVersion: elasticsearch.k8s.elastic.co/v1
    kind: Elasticsearch
    metadata: {generation: 2}
    spec: {version: 9.1.0}
    status: {observedGeneration: 2, phase: Ready, health: yellow}
- name: Elasticsearch is red
  want: Progressing
  object:
    apiVersion: elasticsearch.k8s.elastic.co/v1
    kind: Elasticsearch
    metadata: {generation: 2}
    spec: {version: 9.1.0}
    status: {observedGeneration: 2, phase: Ready, health: red}
- name: Elasticsearch applies changes
  want: Progressing
  says: "Nodes upgrade"
  object:
    apiVersion: elasticsearch.k8s.elastic.co/v1
    kind: Elasticsearch
    metadata: {generation: 2}
    spec: {version: 9.1.0}
    status: {observedGeneration: 2, health: green, version: 9.1.0, phase: ApplyingChanges, conditions: [{type: ReconciliationComplete, status: "False", message: "Nodes upgrade in progress"}]}
- name: Elasticsearch is invalid
  want: Failed
  object:
    apiVersion: elasticsearch.k8s.elastic.co/v1
    kind: Elasticsearch
    metadata: {generation: 2}
    spec: {version: 9.1.0}
    status: {observedGeneration: 2, phase: Invalid}
- name: Elasticsearch is unmanaged
  want: Suspended
  object:
    apiVersion: elasticsearch.k8s.elastic.co/v1
    kind: Elasticsearch
    metadata: {generation: 2, annotations: {eck.k8s.elastic.co/managed: "false"}}
    spec: {version: 9.1.0}
    status: {observedGeneration: 2, health: green, version: 9.1.0}
- name: Kibana is ready
  want: Ready
  object:
    apiVersion: kibana.k8s.elastic.co/v1
    kind: Kibana
    metadata: {generation: 2}
    spec: {version: 9.1.0, count: 1}
    status: {observedGeneration: 2, health: green, version: 9.1.0}
  other:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: example-kb, generation: 2}
    spec: {replicas: 1}
    status: {observedGeneration: 2, replicas: 1, updatedReplicas: 1, availableReplicas: 1}
- name: Kibana is green during a rollout
  want: Progressing
  object:
    apiVersion: kibana.k8s.elastic.co/v1
    kind: Kibana
    metadata: {generation: 2}
    spec: {version: 9.1.0, count: 1}
    status: {observedGeneration: 2, health: green, version: 9.1.0}
  other:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: example-kb, generation: 2}
    spec: {replicas: 1}
    status: {observedGeneration: 2, replicas: 2, updatedReplicas: 1, availableReplicas: 1}
- name: Kibana is unmanaged
  want: Suspended
  object:
    apiVersion: kibana.k8s.elastic.co/v1
    kind: Kibana
    metadata: {generation: 2, annotations: {eck.k8s.elastic.co/managed: "false"}}
    spec: {version: 9.1.0, count: 1}
    status: {observedGeneration: 2, health: green, version: 9.1.0}
  other:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: example-kb, generation: 2}
    spec: {replicas: 1}
    status: {observedGeneration: 2, replicas: 1, updatedReplicas: 1, availableReplicas: 1}
- name: Kibana runs the old version
  want: Progressing
  object:
    apiVersion: kibana.k8s.elastic.co/v1
    kind: Kibana
    metadata: {generation: 2}
    spec: {version: 9.2.0, count: 1}
    status: {observedGeneration: 2, health: green, version: 9.1.0}
  other:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: example-kb, generation: 2}
    spec: {replicas: 1}
    status: {observedGeneration: 2, replicas: 1, updatedReplicas: 1, availableReplicas: 1}
- name: Beat is ready
  want: Ready
  object:
    apiVersion: beat.k8s.elastic.co/v1beta1
    kind: Beat
    metadata: {generation: 2}
    spec: {version: 9.1.0, type: filebeat, daemonSet: {}}
    status: {observedGeneration: 2, health: green, version: 9.1.0, expectedNodes: 2}
  other:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: example-beat-filebeat, generation: 2}
    spec: {updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 2, desiredNumberScheduled: 2, numberReady: 2, updatedNumberScheduled: 2}
- name: Beat is green during a rollout
  want: Progressing
  object:
    apiVersion: beat.k8s.elastic.co/v1beta1
    kind: Beat
    metadata: {generation: 2}
    spec: {version: 9.1.0, type: filebeat, daemonSet: {}}
    status: {observedGeneration: 2, health: green, version: 9.1.0, expectedNodes: 2}
  other:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: example-beat-filebeat, generation: 2}
    spec: {updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 2, desiredNumberScheduled: 2, numberReady: 2, updatedNumberScheduled: 1}
- name: Beat is unmanaged
  want: Suspended
  object:
    apiVersion: beat.k8s.elastic.co/v1beta1
    kind: Beat
    metadata: {generation: 2, annotations: {eck.k8s.elastic.co/managed: "false"}}
    spec: {version: 9.1.0, type: filebeat, daemonSet: {}}
    status: {observedGeneration: 2, health: green, version: 9.1.0, expectedNodes: 2}
  other:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: example-beat-filebeat, generation: 2}
    spec: {updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 2, desiredNumberScheduled: 2, numberReady: 2, updatedNumberScheduled: 2}
- name: Beat matches no node
  want: Ready
  object:
    apiVersion: beat.k8s.elastic.co/v1beta1
    kind: Beat
    metadata: {generation: 2}
    spec: {version: 9.1.0, type: filebeat, daemonSet: {}}
    status: {observedGeneration: 2, health: red}
  other:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: example-beat-filebeat, generation: 2}
    spec: {updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 2, desiredNumberScheduled: 0, numberReady: 0, updatedNumberScheduled: 0}
- name: Agent is ready
  want: Ready
  object:
    apiVersion: agent.k8s.elastic.co/v1alpha1
    kind: Agent
    metadata: {generation: 2}
    spec: {version: 9.1.0, deployment: {}}
    status: {observedGeneration: 2, health: green, version: 9.1.0, expectedNodes: 1}
  other:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: example-agent, generation: 2}
    spec: {replicas: 1}
    status: {observedGeneration: 2, replicas: 1, updatedReplicas: 1, availableReplicas: 1}
- name: Agent is green during a rollout
  want: Progressing
  object:
    apiVersion: agent.k8s.elastic.co/v1alpha1
    kind: Agent
    metadata: {generation: 2}
    spec: {version: 9.1.0, deployment: {}}
    status: {observedGeneration: 2, health: green, version: 9.1.0, expectedNodes: 1}
  other:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: example-agent, generation: 2}
    spec: {replicas: 1}
    status: {observedGeneration: 2, replicas: 1, updatedReplicas: 0, availableReplicas: 1}
- name: Agent is unmanaged
  want: Suspended
  object:
    apiVersion: agent.k8s.elastic.co/v1alpha1
    kind: Agent
    metadata: {generation: 2, annotations: {eck.k8s.elastic.co/managed: "false"}}
    spec: {version: 9.1.0, deployment: {}}
    status: {observedGeneration: 2, health: green, version: 9.1.0, expectedNodes: 1}
  other:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: example-agent, generation: 2}
    spec: {replicas: 1}
    status: {observedGeneration: 2, replicas: 1, updatedReplicas: 1, availableReplicas: 1}
- name: Logstash is ready
  want: Ready
  object:
    apiVersion: logstash.k8s.elastic.co/v1alpha1
    kind: Logstash
    metadata: {generation: 2}
    spec: {version: 9.1.0}
    status: {observedGeneration: 2, health: green, version: 9.1.0, expectedNodes: 3}
  other:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: example-ls, generation: 2}
    spec: {replicas: 3, updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 2, updatedReplicas: 3, readyReplicas: 3}
- name: Logstash is green during a rollout
  want: Progressing
  object:
    apiVersion: logstash.k8s.elastic.co/v1alpha1
    kind: Logstash
    metadata: {generation: 2}
    spec: {version: 9.1.0}
    status: {observedGeneration: 2, health: green, version: 9.1.0, expectedNodes: 3}
  other:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: example-ls, generation: 2}
    spec: {replicas: 3, updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 2, updatedReplicas: 1, readyReplicas: 3}
- name: Logstash is unmanaged
  want: Suspended
  object:
    apiVersion: logstash.k8s.elastic.co/v1alpha1
    kind: Logstash
    metadata: {generation: 2, annotations: {eck.k8s.elastic.co/managed: "false"}}
    spec: {version: 9.1.0}
    status: {observedGeneration: 2, health: green, version: 9.1.0, expectedNodes: 3}
  other:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: example-ls, generation: 2}
    spec: {replicas: 3, updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 2, updatedReplicas: 3, readyReplicas: 3}
- name: StackConfigPolicy is applied
  want: Ready
  object:
    apiVersion: stackconfigpolicy.k8s.elastic.co/v1alpha1
    kind: StackConfigPolicy
    metadata: {generation: 2}
    status: {observedGeneration: 2, phase: Ready}
- name: StackConfigPolicy is invalid
  want: Failed
  object:
    apiVersion: stackconfigpolicy.k8s.elastic.co/v1alpha1
    kind: StackConfigPolicy
    metadata: {generation: 2}
    status: {observedGeneration: 2, phase: Invalid}
- name: StackConfigPolicy is unmanaged
  want: Suspended
  object:
    apiVersion: stackconfigpolicy.k8s.elastic.co/v1alpha1
    kind: StackConfigPolicy
    metadata: {generation: 2, annotations: {eck.k8s.elastic.co/managed: "false"}}
    status: {observedGeneration: 2, phase: Ready}
- name: StackConfigPolicy has an error
  want: Progressing
  says: "unknown setting"
  object:
    apiVersion: stackconfigpolicy.k8s.elastic.co/v1alpha1
    kind: StackConfigPolicy
    metadata: {generation: 2}
    status: {observedGeneration: 2, phase: Error, details: {elasticsearch: {ns/db: {phase: Error, error: {message: unknown setting}}}}}
- name: ElasticsearchAutoscaler is active
  want: Ready
  object:
    apiVersion: autoscaling.k8s.elastic.co/v1alpha1
    kind: ElasticsearchAutoscaler
    metadata: {generation: 2}
    status: {observedGeneration: 2, conditions: [{type: Active, status: "True"}, {type: Healthy, status: "True"}]}
- name: ElasticsearchAutoscaler lacks its cluster
  want: Progressing
  object:
    apiVersion: autoscaling.k8s.elastic.co/v1alpha1
    kind: ElasticsearchAutoscaler
    metadata: {generation: 2}
    status: {observedGeneration: 2, conditions: [{type: Active, status: "False", message: "cluster not found"}]}
- name: ElasticsearchAutoscaler is unmanaged
  want: Suspended
  object:
    apiVersion: autoscaling.k8s.elastic.co/v1alpha1
    kind: ElasticsearchAutoscaler
    metadata: {generation: 2, annotations: {eck.k8s.elastic.co/managed: "false"}}
    status: {observedGeneration: 2, conditions: [{type: Active, status: "True"}, {type: Healthy, status: "True"}]}
