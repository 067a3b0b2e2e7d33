# A partition keeps some pods on the old revision on purpose, and so does OnDelete.
- group: apps.kruise.io
  kind: CloneSet
  source: openkruise/kruise pkg/controller/cloneset/cloneset_status.go
  paused-when: [spec.updateStrategy.paused, spec.updateStrategy.rollingUpdate.paused]
  ready-when:
    # expectedUpdatedReplicas is left out when it is zero, and before Kruise 1.2.
    - >-
      status.updatedReadyReplicas >= status.expectedUpdatedReplicas || spec.updateStrategy.type == 'OnDelete' ||
      !has(status.expectedUpdatedReplicas) &&
      [spec.?updateStrategy.?partition.orValue(spec.?updateStrategy.?rollingUpdate.?partition.orValue(0))].all(kept,
      type(kept) == string ? kept != '0%' || status.updatedReadyReplicas >= spec.replicas : status.updatedReadyReplicas >= spec.replicas - kept)
    - status.availableReplicas >= spec.replicas
    - status.replicas == spec.replicas
  fail-when: conditions.Progressing.reason == 'ProgressDeadlineExceeded'
  message:
    - conditions.FailedScale.message
    - conditions.FailedUpdate.message
    - "conditions.Progressing.status == 'False' ? conditions.Progressing.message : ''"
    - >-
      string(status.replicas) + ' pods of ' + string(spec.replicas) + ': ' + string(status.updatedReadyReplicas) +
      ' updated and ready, ' + string(status.availableReplicas) + ' available'

- group: apps.kruise.io
  kind: StatefulSet
  source:
    - openkruise/kruise pkg/controller/statefulset/stateful_set_control.go
    - openkruise/kruise pkg/controller/statefulset/stateful_update_utils.go
  paused-when: spec.updateStrategy.rollingUpdate.paused
  ready-when:
    - >-
      status.?updatedReplicas.orValue(0) >= spec.replicas - spec.?updateStrategy.?rollingUpdate.?partition.orValue(0) ||
      spec.updateStrategy.type == 'OnDelete'
    - status.?readyReplicas.orValue(0) >= spec.replicas
    - "!has(status.availableReplicas) || status.availableReplicas >= spec.replicas"
    - status.replicas == spec.replicas
  message: [conditions.FailedCreatePod.message, conditions.FailedUpdatePod.message]

# The status does not say how many pods an update's selector picks, so with one the updated pods are not counted.
# A percentage is read by trying each whole number.
- group: apps.kruise.io
  kind: DaemonSet
  source:
    - openkruise/kruise pkg/controller/daemonset/daemonset_controller.go
    - openkruise/kruise pkg/controller/daemonset/daemonset_update.go
  paused-when: spec.updateStrategy.rollingUpdate.paused
  ready-when:
    - >-
      spec.updateStrategy.type == 'OnDelete' || has(spec.updateStrategy.rollingUpdate.selector) ||
      [spec.?updateStrategy.?rollingUpdate.?partition.orValue(0)].all(kept,
      type(kept) != string ? status.updatedNumberScheduled + kept >= status.desiredNumberScheduled :
      [0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100].exists(t, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].exists(u, kept == string(t + u) + '%' &&
      status.updatedNumberScheduled + status.desiredNumberScheduled * (t + u) / 100 >= status.desiredNumberScheduled)))
    - status.?numberAvailable.orValue(0) >= status.desiredNumberScheduled
  message: >-
    string(status.desiredNumberScheduled) + ' nodes: ' + string(status.updatedNumberScheduled) + ' updated, ' +
    string(status.?numberAvailable.orValue(0)) + ' available'

# Only a new image is put in place. Any other change reaches a pod when something makes the pod again.
- group: apps.kruise.io
  kind: SidecarSet
  source:
    - openkruise/kruise pkg/controller/sidecarset/sidecarset_processor.go
    - openkruise/kruise pkg/controller/sidecarset/sidecarset_strategy.go
  paused-when: spec.updateStrategy.paused
  ready-when: >-
    spec.updateStrategy.type == 'NotUpdate' || has(spec.updateStrategy.selector) ||
    [spec.?updateStrategy.?partition.orValue(0)].all(kept,
    type(kept) != string ? status.?updatedReadyPods.orValue(0) + kept >= status.matchedPods :
    [0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100].exists(t, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].exists(u, kept == string(t + u) + '%' &&
    status.?updatedReadyPods.orValue(0) + (status.matchedPods * (t + u) + 99) / 100 >= status.matchedPods)))
  message: "string(status.matchedPods) + ' pods: ' + string(status.?updatedReadyPods.orValue(0)) + ' updated and ready'"

- group: apps.kruise.io
  kind: UnitedDeployment
  source: openkruise/kruise pkg/controller/uniteddeployment/uniteddeployment_controller.go
  ready-when:
    - "!has(spec.replicas) || status.replicas == spec.replicas"
    - status.?readyReplicas.orValue(0) >= status.replicas
    - >-
      status.?updatedReadyReplicas.orValue(0) >= status.replicas ||
      spec.updateStrategy.manualUpdate.partitions.exists(k, spec.updateStrategy.manualUpdate.partitions[k] > 0)
  message: "conditions.SubsetFailure.status == 'True' ? conditions.SubsetFailure.message : ''"

# With the completion policy Never it stays running, for nodes that join later.
- group: apps.kruise.io
  kind: BroadcastJob
  source: openkruise/kruise pkg/controller/broadcastjob/broadcastjob_controller.go
  runs-once: true
  ready-when: status.phase == 'completed' || spec.completionPolicy.type == 'Never' && status.succeeded >= status.desired
  fail-when:
    - status.phase == 'failed'
    - status.failed > 0 && (status.phase == 'paused' || status.succeeded + status.failed >= status.desired)
  message:
    - conditions.Failed.message
    - "string(status.desired) + ' nodes: ' + string(status.succeeded) + ' succeeded, ' + string(status.failed) + ' failed'"

- group: apps.kruise.io
  kind: [ImagePullJob, ImageListPullJob]
  source:
    - openkruise/kruise pkg/controller/imagepulljob/imagepulljob_controller.go
    - openkruise/kruise pkg/controller/imagelistpulljob/imagelistpulljob_controller.go
  runs-once: true
  ready-when: [status.succeeded >= status.desired, has(status.startTime)]
  fail-when: status.succeeded < status.desired && has(status.completionTime)
  message:
    - "'the pull has failed on ' + string(status.failed) + ' of ' + string(status.desired) + ' nodes, such as ' + status.failedNodes[0]"
    - "'the pull of ' + status.failedImageStatuses[0].name + ' has failed'"

# Completed is also the phase after a failure.
- group: apps.kruise.io
  kind: ContainerRecreateRequest
  source:
    - openkruise/kruise pkg/controller/containerrecreaterequest/crr_controller.go
    - openkruise/kruise pkg/daemon/containerrecreate/crr_daemon_controller.go
  runs-once: true
  ready-when: status.phase == 'Completed'
  fail-when: >-
    status.phase == 'Completed' &&
    (!has(status.containerRecreateStates) || status.containerRecreateStates.exists(c, c.phase != 'Succeeded'))
  message: ["status.containerRecreateStates.filter(c, c.phase == 'Failed')[0].message", status.message]

- group: apps.kruise.io
  kind: EphemeralJob
  source: openkruise/kruise pkg/controller/ephemeraljob/ephemeraljob_controller.go
  runs-once: true
  ready-when: status.phase == 'Succeeded'
  fail-when: status.phase in ['Failed', 'Error']
  message: [conditions.JobError.message, conditions.JobFailed.message]

# Each condition names a fault, and its reason holds the error.
- group: apps.kruise.io
  kind: ResourceDistribution
  source: openkruise/kruise pkg/controller/resourcedistribution/utils.go
  ready-when: [has(status.observedGeneration), "status.?succeeded.orValue(0) >= status.?desired.orValue(0)"]
  message: "status.conditions.filter(c, c.status == 'True').map(c, c.type + ': ' + c.reason)[0]"

# What status these get depends on a schedule, a target or a feature gate.
- group: [apps.kruise.io, policy.kruise.io]
  kind: [AdvancedCronJob, WorkloadSpread, PersistentPodState, PodProbeMarker, PodUnavailableBudget]
  source:
    - openkruise/kruise pkg/controller/advancedcronjob/advancedcronjob_controller.go
    - openkruise/kruise pkg/controller/workloadspread/workloadspread_controller.go
  never-reports: true
