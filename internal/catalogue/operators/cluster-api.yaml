# v1beta2 has other conditions and counts than the versions before it, and no terminal failures.
# The sources under internal/ are those of release 1.5.
- group: cluster.x-k8s.io
  kind: Cluster
  when: &old self.apiVersion.matches('/v1(alpha[0-9]|beta1)$')
  source:
    - kubernetes-sigs/cluster-api internal/controllers/cluster/cluster_controller.go
    - kubernetes-sigs/cluster-api internal/controllers/cluster/cluster_controller_phases.go
  no-pods: true
  ready-when:
    - condition=Ready
    - status.phase == 'Provisioned'
    - "!has(spec.controlPlaneRef) || conditions.ControlPlaneReady.status == 'True'"
    - conditions.TopologyReconciled.status != 'False' || conditions.TopologyReconciled.reason.endsWith('UpgradeDeferred')
    - "!status.?v1beta2.?conditions.orValue([]).exists(c, c.type == 'RollingOut' && c.status == 'True')"
  fail-when: &failed has(status.failureReason) || has(status.failureMessage)
  paused-when: &paused metadata.annotations['cluster.x-k8s.io/paused'] != null
  message:
    - status.failureMessage
    - condition=TopologyReconciled=False

- group: cluster.x-k8s.io
  kind: Cluster
  source:
    - kubernetes-sigs/cluster-api core/reconcilers/cluster/cluster_controller_status.go
    - kubernetes-sigs/cluster-api core/reconcilers/topology/cluster/status.go
  no-pods: true
  # A cluster stays Available through an upgrade. Workers' upgrades can be deferred on purpose.
  ready-when:
    - condition=Available
    - >-
      !has(spec.topology) || conditions.TopologyReconciled.status == 'True' ||
      conditions.TopologyReconciled.reason.endsWith('UpgradeDeferred')
    - conditions.RollingOut.status != 'True'
    - conditions.ScalingUp.status != 'True'
    - conditions.ScalingDown.status != 'True'
  paused-when: *paused
  message:
    - condition=TopologyReconciled=False
    - &busy status.conditions.filter(c, c.status == 'True' && c.type in ['Paused', 'RollingOut', 'ScalingUp', 'ScalingDown'])[0]

- group: cluster.x-k8s.io
  kind: MachineDeployment
  when: *old
  source: kubernetes-sigs/cluster-api internal/controllers/machinedeployment/machinedeployment_sync.go
  no-pods: true
  ready-when:
    - status.?updatedReplicas.orValue(0) == spec.replicas || spec.strategy.type == 'OnDelete'
    - &available status.?availableReplicas.orValue(0) >= spec.replicas
    - &scaled status.?replicas.orValue(0) == spec.replicas
  # A MachineHealthCheck may replace what has failed.
  stuck-when: status.phase == 'Failed'
  paused-when: *paused

- group: cluster.x-k8s.io
  kind: MachineDeployment
  source:
    - kubernetes-sigs/cluster-api core/reconcilers/machinedeployment/machinedeployment_status.go
    - kubernetes-sigs/cluster-api core/reconcilers/machinedeployment/machinedeployment_sync.go
  no-pods: true
  # Just after a change, upToDateReplicas still counts the old machines. The deprecated count does not.
  ready-when:
    - conditions.Available.status == 'True' || !has(conditions.Available) && has(status.availableReplicas)
    - conditions.RollingOut.status != 'True' || spec.rollout.strategy.type == 'OnDelete'
    - "!has(status.upToDateReplicas) || status.upToDateReplicas == spec.?replicas.orValue(status.replicas) || spec.rollout.strategy.type == 'OnDelete'"
    - >-
      status.deprecated.?v1beta1.?updatedReplicas.orValue(0) == spec.replicas || !has(status.deprecated) ||
      spec.rollout.strategy.type == 'OnDelete'
    - "!has(spec.replicas) || status.?availableReplicas.orValue(spec.replicas) >= spec.replicas"
    - "!has(spec.replicas) || status.?replicas.orValue(spec.replicas) == spec.replicas"
  paused-when: *paused
  message: *busy

- group: cluster.x-k8s.io
  kind: MachineSet
  source:
    - kubernetes-sigs/cluster-api core/reconcilers/machineset/machineset_controller_status.go
    - kubernetes-sigs/cluster-api internal/controllers/machineset/machineset_controller.go
  no-pods: true
  ready-when: [*available, *scaled]
  fail-when: *failed
  paused-when: *paused
  message: [status.failureMessage, *busy]

- group: cluster.x-k8s.io
  kind: Machine
  source:
    - kubernetes-sigs/cluster-api core/reconcilers/machine/machine_controller_status.go
    - kubernetes-sigs/cluster-api internal/controllers/machine/machine_controller_phases.go
  no-pods: true
  ready-when:
    - condition=Ready
    - status.phase == 'Running'
    - conditions.NodeHealthy.status != 'False'
  fail-when: status.phase == 'Failed'
  paused-when: *paused
  message: status.failureMessage

- group: [cluster.x-k8s.io, exp.cluster.x-k8s.io]
  kind: MachinePool
  source:
    - kubernetes-sigs/cluster-api core/reconcilers/machinepool/machinepool_controller_phases.go
    - kubernetes-sigs/cluster-api core/reconcilers/machinepool/machinepool_controller_status.go
  no-pods: true
  ready-when:
    - status.phase == 'Running'
    - conditions.Ready.status != 'False'
  fail-when: status.phase == 'Failed'
  paused-when: *paused
  message: status.failureMessage

- group: controlplane.cluster.x-k8s.io
  kind: KubeadmControlPlane
  when: *old
  source:
    - kubernetes-sigs/cluster-api controlplane/kubeadm/internal/controllers/status.go
    - kubernetes-sigs/cluster-api controlplane/kubeadm/internal/controllers/controller.go
  no-pods: true
  ready-when:
    - condition=Ready
    - status.?updatedReplicas.orValue(0) == spec.replicas
    - status.?readyReplicas.orValue(0) >= spec.replicas
    - *scaled
  fail-when: *failed
  paused-when: *paused
  message: status.failureMessage

- group: controlplane.cluster.x-k8s.io
  kind: KubeadmControlPlane
  source: kubernetes-sigs/cluster-api controlplane/kubeadm/reconcilers/kubeadmcontrolplane/status.go
  no-pods: true
  ready-when:
    - condition=Available
    - status.?upToDateReplicas.orValue(0) == spec.replicas
    - status.?readyReplicas.orValue(0) >= spec.replicas
    - *scaled
    - status.?version.orValue(spec.version) == spec.version
  paused-when: *paused
  message: *busy

# These get observedGeneration only from a reconcile without errors. A ClusterResourceSet that selects no cluster has no condition.
- group: [cluster.x-k8s.io, addons.cluster.x-k8s.io]
  kind: [MachineHealthCheck, ClusterResourceSet, ClusterClass]
  source:
    - kubernetes-sigs/cluster-api core/reconcilers/machinehealthcheck/machinehealthcheck_controller.go
    - kubernetes-sigs/cluster-api core/reconcilers/clusterresourceset/clusterresourceset_controller.go
    - kubernetes-sigs/cluster-api core/reconcilers/clusterclass/clusterclass_controller.go
  no-pods: true
  ready-when:
    - has(status.observedGeneration)
    - conditions.RemediationAllowed.status != 'False'
    - conditions.ResourcesApplied.status != 'False'
    - conditions.VariablesReady.status != 'False'
  paused-when: *paused
  message: >-
    status.conditions.filter(c, c.status == 'False' &&
    c.type in ['RemediationAllowed', 'ResourcesApplied', 'VariablesReady', 'VariablesReconciled'])[0]

- group: runtime.cluster.x-k8s.io
  kind: ExtensionConfig
  source: kubernetes-sigs/cluster-api core/reconcilers/extensionconfig/extensionconfig_controller.go
  no-pods: true
  ready-when: condition=Discovered
  paused-when: *paused

- group: ipam.cluster.x-k8s.io
  kind: IPAddressClaim
  source: kubernetes-sigs/cluster-api api/ipam/v1beta2/ipaddressclaim_types.go
  no-pods: true
  ready-when: status.addressRef.name != ''

# Some providers note a machine template's capacity in its status, if a cluster uses it.
- group: "*.cluster.x-k8s.io"
  kind: ["*Template", ClusterResourceSetBinding, AzureClusterIdentity]
  source:
    - kubernetes-sigs/cluster-api test/infrastructure/docker/config/crd/bases
    - kubernetes-sigs/cluster-api core/config/crd/bases
    - kubernetes-sigs/cluster-api-provider-azure api/v1beta1/azureclusteridentity_types.go
  never-reports: true
