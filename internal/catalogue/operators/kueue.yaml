- group: kueue.x-k8s.io
  kind: [ClusterQueue, LocalQueue]
  when: spec.stopPolicy in ['Hold', 'HoldAndDrain']
  source: [kubernetes-sigs/kueue pkg/cache/scheduler/clusterqueue.go, kubernetes-sigs/kueue pkg/controller/core/localqueue_controller.go]
  no-pods: true
  ready-when: condition=Active=False

- group: kueue.x-k8s.io
  kind: [ClusterQueue, LocalQueue]
  source: [kubernetes-sigs/kueue pkg/controller/core/clusterqueue_controller.go, kubernetes-sigs/kueue pkg/controller/core/localqueue_controller.go]
  no-pods: true
  ready-when: condition=Active

# The condition is written only when its state changes, so its observedGeneration can stay behind for good.
- group: kueue.x-k8s.io
  kind: [AdmissionCheck, MultiKueueCluster]
  source:
    - kubernetes-sigs/kueue pkg/controller/admissionchecks/provisioning/admissioncheck_reconciler.go
    - kubernetes-sigs/kueue pkg/controller/admissionchecks/multikueue/multikueuecluster.go
  no-pods: true
  ignore-generation: true
  ready-when: condition=Active

# A Cohort has a status only with fair sharing.
- group: kueue.x-k8s.io
  kind: [Cohort, ResourceFlavor, Topology, WorkloadPriorityClass, MultiKueueConfig, ProvisioningRequestConfig]
  source: kubernetes-sigs/kueue pkg/controller/core/cohort_controller.go
  never-reports: true
