- name: a v1beta1 cluster
  want: Ready
  object:
    apiVersion: cluster.x-k8s.io/v1beta1
    kind: Cluster
    metadata: {generation: 2}
    spec: {controlPlaneRef: {name: cp}}
    status:
      observedGeneration: 2
      phase: Provisioned
      conditions:
        - {type: Ready, status: "True"}
        - {type: ControlPlaneReady, status: "True"}

- name: only the infrastructure is there
  want: Progressing
  object:
    apiVersion: cluster.x-k8s.io/v1beta1
    kind: Cluster
    metadata: {generation: 2}
    spec: {controlPlaneRef: {name: cp}}
    status:
      observedGeneration: 2
      phase: Provisioned
      conditions:
        - {type: Ready, status: "True"}

- name: workers roll out, seen through v1beta1
  want: Progressing
  object:
    apiVersion: cluster.x-k8s.io/v1beta1
    kind: Cluster
    metadata: {generation: 2}
    spec: {controlPlaneRef: {name: cp}}
    status:
      observedGeneration: 2
      phase: Provisioned
      v1beta2: {conditions: [{type: RollingOut, status: "True"}]}
      conditions:
        - {type: Ready, status: "True"}
        - {type: ControlPlaneReady, status: "True"}

- name: a paused v1beta1 Cluster
  want: Suspended
  object:
    apiVersion: cluster.x-k8s.io/v1beta1
    kind: Cluster
    metadata: {generation: 2, annotations: {cluster.x-k8s.io/paused: ""}}

- name: a failed cluster
  want: Failed
  says: no such network
  object:
    apiVersion: cluster.x-k8s.io/v1alpha3
    kind: Cluster
    metadata: {generation: 2}
    status: {observedGeneration: 2, phase: Failed, failureMessage: no such network}

- name: an available cluster
  want: Ready
  object:
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    metadata: {generation: 2}
    spec: {topology: {version: v1.33.0}}
    status:
      observedGeneration: 2
      conditions:
        - {type: Available, status: "True", observedGeneration: 2}
        - {type: TopologyReconciled, status: "True", observedGeneration: 2}
        - {type: RollingOut, status: "False", observedGeneration: 2}

- name: the topology has not seen the change
  want: Unobserved
  object:
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    metadata: {generation: 2}
    spec: {topology: {version: v1.33.0}}
    status:
      observedGeneration: 2
      conditions:
        - {type: Available, status: "True", observedGeneration: 2}
        - {type: TopologyReconciled, status: "True", observedGeneration: 1}

- name: an upgrade
  want: Progressing
  says: upgrading to
  object:
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    metadata: {generation: 2}
    spec: {topology: {version: v1.33.0}}
    status:
      observedGeneration: 2
      conditions:
        - {type: Available, status: "True", observedGeneration: 2}
        - {type: TopologyReconciled, status: "False", reason: ClusterUpgrading, message: upgrading to v1.33.0, observedGeneration: 2}

- name: a rollout
  want: Progressing
  says: 2 replicas
  object:
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    metadata: {generation: 2}
    spec: {controlPlaneRef: {name: cp}}
    status:
      observedGeneration: 2
      conditions:
        - {type: Available, status: "True", observedGeneration: 2}
        - {type: RollingOut, status: "True", reason: RollingOut, message: 2 replicas to go, observedGeneration: 2}

- name: a paused v1beta2 Cluster
  want: Suspended
  object:
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    metadata: {generation: 2, annotations: {cluster.x-k8s.io/paused: ""}}

- name: a v1beta1 deployment
  want: Ready
  object:
    apiVersion: cluster.x-k8s.io/v1beta1
    kind: MachineDeployment
    metadata: {generation: 2}
    spec: {replicas: 3}
    status: {observedGeneration: 2, replicas: 3, updatedReplicas: 3, availableReplicas: 3}

- name: Running, with old machines
  want: Progressing
  object:
    apiVersion: cluster.x-k8s.io/v1beta1
    kind: MachineDeployment
    metadata: {generation: 2}
    spec: {replicas: 3}
    status: {observedGeneration: 2, phase: Running, replicas: 4, updatedReplicas: 1, availableReplicas: 3}

- name: scaled to zero
  want: Ready
  object:
    apiVersion: cluster.x-k8s.io/v1beta1
    kind: MachineDeployment
    metadata: {generation: 2}
    spec: {replicas: 0}
    status: {observedGeneration: 2, phase: Running}

- name: a failed machine set
  want: Failed
  object:
    apiVersion: cluster.x-k8s.io/v1beta1
    kind: MachineDeployment
    metadata: {generation: 2}
    spec: {replicas: 3}
    status: {observedGeneration: 2, phase: Failed}

- name: a paused v1beta1 MachineDeployment
  want: Suspended
  object:
    apiVersion: cluster.x-k8s.io/v1beta1
    kind: MachineDeployment
    metadata: {generation: 2, annotations: {cluster.x-k8s.io/paused: ""}}

- name: rolled out
  want: Ready
  object:
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: MachineDeployment
    metadata: {generation: 2}
    spec: {replicas: 3}
    status: {observedGeneration: 2, replicas: 3, upToDateReplicas: 3, availableReplicas: 3, deprecated: {v1beta1: {updatedReplicas: 3}}}

- name: just after a change of template
  want: Progressing
  object:
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: MachineDeployment
    metadata: {generation: 2}
    spec: {replicas: 3}
    status: {observedGeneration: 2, replicas: 3, upToDateReplicas: 3, availableReplicas: 3, deprecated: {v1beta1: {updatedReplicas: 0}}}

- name: rolling out
  want: Progressing
  says: 2 replicas
  object:
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: MachineDeployment
    metadata: {generation: 2}
    spec: {replicas: 3}
    status:
      observedGeneration: 2
      replicas: 4
      upToDateReplicas: 1
      availableReplicas: 3
      conditions:
        - {type: RollingOut, status: "True", reason: RollingOut, message: 2 replicas to go, observedGeneration: 2}

- name: old machines under OnDelete
  want: Ready
  object:
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: MachineDeployment
    metadata: {generation: 2}
    spec: {replicas: 3, rollout: {strategy: {type: OnDelete}}}
    status: {observedGeneration: 2, replicas: 3, upToDateReplicas: 0, availableReplicas: 3}

- name: a paused v1beta2 MachineDeployment
  want: Suspended
  object:
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: MachineDeployment
    metadata: {generation: 2, annotations: {cluster.x-k8s.io/paused: ""}}

- name: a full set
  want: Ready
  object:
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: MachineSet
    metadata: {generation: 2}
    spec: {replicas: 3}
    status: {observedGeneration: 2, replicas: 3, upToDateReplicas: 3, availableReplicas: 3}

- name: a set that is short
  want: Progressing
  object:
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: MachineSet
    metadata: {generation: 2}
    spec: {replicas: 3}
    status: {observedGeneration: 2, replicas: 3, availableReplicas: 2}

- name: a paused v1beta2 MachineSet
  want: Suspended
  object:
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: MachineSet
    metadata: {generation: 2, annotations: {cluster.x-k8s.io/paused: ""}}

- name: a failed set
  want: Failed
  says: bad template
  object:
    apiVersion: cluster.x-k8s.io/v1beta1
    kind: MachineSet
    metadata: {generation: 2}
    spec: {replicas: 3}
    status: {observedGeneration: 2, failureMessage: bad template}

- name: a running machine
  want: Ready
  object:
    apiVersion: cluster.x-k8s.io/v1beta1
    kind: Machine
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      phase: Running
      conditions:
        - {type: Ready, status: "True"}
        - {type: NodeHealthy, status: "True"}

- name: no node yet
  want: Progressing
  object:
    apiVersion: cluster.x-k8s.io/v1beta1
    kind: Machine
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      phase: Provisioned
      conditions:
        - {type: Ready, status: "True"}

- name: a failed machine
  want: Failed
  says: instance is gone
  object:
    apiVersion: cluster.x-k8s.io/v1beta1
    kind: Machine
    metadata: {generation: 2}
    status: {observedGeneration: 2, phase: Failed, failureMessage: the instance is gone}

- name: a paused v1beta1 Machine
  want: Suspended
  object:
    apiVersion: cluster.x-k8s.io/v1beta1
    kind: Machine
    metadata: {generation: 2, annotations: {cluster.x-k8s.io/paused: ""}}

- name: a running pool
  want: Ready
  object:
    apiVersion: cluster.x-k8s.io/v1beta1
    kind: MachinePool
    metadata: {generation: 2}
    status: {observedGeneration: 2, phase: Running}

- name: a pool scales up
  want: Progressing
  object:
    apiVersion: cluster.x-k8s.io/v1beta1
    kind: MachinePool
    metadata: {generation: 2}
    status: {observedGeneration: 2, phase: ScalingUp}

- name: a failed pool
  want: Failed
  says: no quota
  object:
    apiVersion: cluster.x-k8s.io/v1beta1
    kind: MachinePool
    metadata: {generation: 2}
    status: {observedGeneration: 2, phase: Failed, failureMessage: no quota}

- name: a paused v1beta1 MachinePool
  want: Suspended
  object:
    apiVersion: cluster.x-k8s.io/v1beta1
    kind: MachinePool
    metadata: {generation: 2, annotations: {cluster.x-k8s.io/paused: ""}}

- name: a v1beta1 control plane
  want: Ready
  object:
    apiVersion: controlplane.cluster.x-k8s.io/v1beta1
    kind: KubeadmControlPlane
    metadata: {generation: 2}
    spec: {replicas: 3, version: v1.33.0}
    status:
      observedGeneration: 2
      replicas: 3
      updatedReplicas: 3
      readyReplicas: 3
      conditions:
        - {type: Ready, status: "True"}

- name: a v1beta1 control plane with old machines
  want: Progressing
  object:
    apiVersion: controlplane.cluster.x-k8s.io/v1beta1
    kind: KubeadmControlPlane
    metadata: {generation: 2}
    spec: {replicas: 3, version: v1.33.0}
    status:
      observedGeneration: 2
      replicas: 3
      readyReplicas: 3
      conditions:
        - {type: Ready, status: "True"}

- name: a failed control plane
  want: Failed
  says: bad configuration
  object:
    apiVersion: controlplane.cluster.x-k8s.io/v1beta1
    kind: KubeadmControlPlane
    metadata: {generation: 2}
    spec: {replicas: 3, version: v1.33.0}
    status: {observedGeneration: 2, failureMessage: bad configuration}

- name: a paused v1beta1 KubeadmControlPlane
  want: Suspended
  object:
    apiVersion: controlplane.cluster.x-k8s.io/v1beta1
    kind: KubeadmControlPlane
    metadata: {generation: 2, annotations: {cluster.x-k8s.io/paused: ""}}

- name: an available control plane
  want: Ready
  object:
    apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    kind: KubeadmControlPlane
    metadata: {generation: 2}
    spec: {replicas: 3, version: v1.33.0}
    status:
      observedGeneration: 2
      replicas: 3
      upToDateReplicas: 3
      readyReplicas: 3
      version: v1.33.0
      conditions:
        - {type: Available, status: "True", observedGeneration: 2}

- name: a control plane upgrades
  want: Progressing
  says: 2 replicas
  object:
    apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    kind: KubeadmControlPlane
    metadata: {generation: 2}
    spec: {replicas: 3, version: v1.33.0}
    status:
      observedGeneration: 2
      replicas: 4
      upToDateReplicas: 2
      readyReplicas: 3
      version: v1.32.0
      conditions:
        - {type: Available, status: "True", observedGeneration: 2}
        - {type: RollingOut, status: "True", reason: RollingOut, message: 2 replicas to go, observedGeneration: 2}

- name: a paused v1beta2 KubeadmControlPlane
  want: Suspended
  object:
    apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    kind: KubeadmControlPlane
    metadata: {generation: 2, annotations: {cluster.x-k8s.io/paused: ""}}

- name: remediation is allowed
  want: Ready
  object:
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: MachineHealthCheck
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: RemediationAllowed, status: "True", observedGeneration: 2}

- name: too many are unhealthy
  want: Progressing
  says: 3 of 3
  object:
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: MachineHealthCheck
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: RemediationAllowed, status: "False", reason: TooManyUnhealthy, message: 3 of 3 are unhealthy, observedGeneration: 2}

- name: a paused v1beta2 MachineHealthCheck
  want: Suspended
  object:
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: MachineHealthCheck
    metadata: {generation: 2, annotations: {cluster.x-k8s.io/paused: ""}}

- name: no cluster is selected
  want: Ready
  object:
    apiVersion: addons.cluster.x-k8s.io/v1beta2
    kind: ClusterResourceSet
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Paused, status: "False", observedGeneration: 2}

- name: no cluster is selected any more
  want: Ready
  object:
    apiVersion: addons.cluster.x-k8s.io/v1beta2
    kind: ClusterResourceSet
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: ResourcesApplied, status: "True", observedGeneration: 1}

- name: not yet reconciled
  want: Progressing
  object:
    apiVersion: addons.cluster.x-k8s.io/v1beta2
    kind: ClusterResourceSet
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Paused, status: "False", observedGeneration: 2}

- name: discovered
  want: Ready
  object:
    apiVersion: runtime.cluster.x-k8s.io/v1beta2
    kind: ExtensionConfig
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Discovered, status: "True", observedGeneration: 2}

- name: not discovered
  want: Progressing
  object:
    apiVersion: runtime.cluster.x-k8s.io/v1beta2
    kind: ExtensionConfig
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Discovered, status: "False", observedGeneration: 2}

- name: a paused v1beta2 ExtensionConfig
  want: Suspended
  object:
    apiVersion: runtime.cluster.x-k8s.io/v1beta2
    kind: ExtensionConfig
    metadata: {generation: 2, annotations: {cluster.x-k8s.io/paused: ""}}

- name: an address is allocated
  want: Ready
  object:
    apiVersion: ipam.cluster.x-k8s.io/v1beta2
    kind: IPAddressClaim
    metadata: {generation: 2}
    status: {addressRef: {name: a}}

- name: no address yet
  want: Progressing
  object:
    apiVersion: ipam.cluster.x-k8s.io/v1beta2
    kind: IPAddressClaim
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Ready, status: "False", reason: PoolExhausted}

- name: a template
  want: Ready
  object:
    apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
    kind: AWSMachineTemplate
    metadata: {generation: 2}
