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
    status: {observedGeneration: 2, desiredNumberScheduled: 2, numberReady: 2, numberAvailable: 2, updatedNumberScheduled: 2}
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
    status: {observedGeneration: 2, desiredNumberScheduled: 2, numberReady: 2, numberAvailable: 2, updatedNumberScheduled: 1}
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
    status: {observedGeneration: 2, desiredNumberScheduled: 2, numberReady: 2, numberAvailable: 2, updatedNumberScheduled: 2}
- name: Beat is red before it has pods
  want: Progressing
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
    status: {observedGeneration: 2, desiredNumberScheduled: 0, numberReady: 0, numberAvailable: 0, updatedNumberScheduled: 0}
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
    status: {observedGeneration: 2, updatedReplicas: 3, readyReplicas: 3, availableReplicas: 3}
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
    status: {observedGeneration: 2, updatedReplicas: 1, readyReplicas: 3, availableReplicas: 3}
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
    status: {observedGeneration: 2, updatedReplicas: 3, readyReplicas: 3, availableReplicas: 3}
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
- name: Elasticsearch has all its nodes
  want: Ready
  object:
    apiVersion: elasticsearch.k8s.elastic.co/v1
    kind: Elasticsearch
    metadata: {generation: 2}
    spec: {version: 9.1.0, nodeSets: [{count: 3}, {count: 2}]}
    status: {phase: Ready, health: green, availableNodes: 5}
- name: Elasticsearch lacks a node
  want: Progressing
  says: availableNodes is 4
  object:
    apiVersion: elasticsearch.k8s.elastic.co/v1
    kind: Elasticsearch
    metadata: {generation: 2}
    spec: {version: 9.1.0, nodeSets: [{count: 3}, {count: 2}]}
    status: {phase: Ready, health: yellow, availableNodes: 4}
- name: Elasticsearch runs under an early release
  want: Ready
  object:
    apiVersion: elasticsearch.k8s.elastic.co/v1alpha1
    kind: Elasticsearch
    metadata: {generation: 2}
    status: {phase: Operational, health: green, availableNodes: 1}
- name: Logstash is red before it has pods
  want: Progressing
  says: red
  object:
    apiVersion: logstash.k8s.elastic.co/v1alpha1
    kind: Logstash
    metadata: {generation: 2}
    spec: {count: 1}
    status: {health: red}
- name: Logstash is green with too few pods
  want: Progressing
  says: availableNodes is 1
  object:
    apiVersion: logstash.k8s.elastic.co/v1alpha1
    kind: Logstash
    metadata: {generation: 2}
    spec: {count: 3}
    status: {health: green, expectedNodes: 1, availableNodes: 1}
- name: Logstash has no health in an older release
  want: Ready
  object:
    apiVersion: logstash.k8s.elastic.co/v1alpha1
    kind: Logstash
    metadata: {generation: 2}
    spec: {count: 1}
    status: {expectedNodes: 1, availableNodes: 1}
  other: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: example-ls, generation: 1}, spec: {replicas: 1, updateStrategy: {type: RollingUpdate}}, status: {observedGeneration: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}}
- name: Logstash is scaled to zero
  want: Ready
  object:
    apiVersion: logstash.k8s.elastic.co/v1alpha1
    kind: Logstash
    metadata: {generation: 2}
    spec: {count: 0}
    status: {health: red}
  other: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: example-ls, generation: 1}, spec: {replicas: 0, updateStrategy: {type: RollingUpdate}}, status: {observedGeneration: 1, updatedReplicas: 0, readyReplicas: 0, availableReplicas: 0}}
- name: Agent runs as a StatefulSet
  want: Ready
  object:
    apiVersion: agent.k8s.elastic.co/v1alpha1
    kind: Agent
    metadata: {generation: 2}
    spec: {statefulSet: {}}
    status: {health: green}
  other: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: example-agent, generation: 1}, spec: {replicas: 1, updateStrategy: {type: RollingUpdate}}, status: {observedGeneration: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}}
- name: Agent is yellow as a StatefulSet
  want: Progressing
  says: yellow
  object:
    apiVersion: agent.k8s.elastic.co/v1alpha1
    kind: Agent
    metadata: {generation: 2}
    spec: {statefulSet: {}}
    status: {health: yellow}
- name: Agent is unmanaged as a StatefulSet
  want: Suspended
  object:
    apiVersion: agent.k8s.elastic.co/v1alpha1
    kind: Agent
    metadata: {generation: 2, annotations: {eck.k8s.elastic.co/managed: "false"}}
    spec: {statefulSet: {}}
