- group: kubevirt.io
  kind: VirtualMachine
  when: spec.?runStrategy.orValue('') == 'Halted' || !spec.?running.orValue(true)
  source: kubevirt/kubevirt pkg/virt-controller/watch/vm/vm.go
  ready-when:
    - status.?printableStatus.orValue('Stopped') == 'Stopped'
    - "!status.?created.orValue(false)"
  # observedGeneration is the generation that the instance runs. Without an instance, neither field moves.
  current-when: &seen "!status.?created.orValue(false) || status.desiredGeneration >= metadata.generation"

- group: kubevirt.io
  kind: VirtualMachine
  source: kubevirt/kubevirt pkg/virt-controller/watch/vm/vm.go
  # Under Manual it may never start. Under Once and RerunOnFailure it may have run and ended.
  ready-when:
    - >-
      status.?ready.orValue(false) || conditions.Paused.reason == 'PausedByUser' ||
      status.printableStatus == 'WaitingForReceiver' ||
      status.printableStatus == 'Stopped' && (spec.runStrategy == 'Manual' ||
      spec.runStrategy == 'Once' && status.created || spec.runStrategy == 'RerunOnFailure' && status.runStrategy == 'RerunOnFailure')
    - "!has(status.stateChangeRequests)"
    - conditions.RestartRequired.status != 'True'
  # KubeVirt never restarts a machine to apply a change, but someone may be doing so.
  fail-when: >-
    conditions.RestartRequired.status == 'True' && !has(status.stateChangeRequests) &&
    status.?printableStatus.orValue('Running') == 'Running'
  current-when: *seen
  message:
    - status.conditions.filter(c, c.status == 'True' && c.type in ['RestartRequired', 'Failure'])[0]
    - condition=PodScheduled=False
    - "status.printableStatus != 'Running' ? 'it is ' + status.printableStatus : ''"
    - condition=Ready=False
  also:
    resource: kubevirt.io/v1/virtualmachineinstances
    name: "spec.?runStrategy.orValue('') == 'Once' ? metadata.name : ''"
    ready-when: status.phase in ['Running', 'Succeeded']
    fail-when: status.phase == 'Failed'

- group: kubevirt.io
  kind: VirtualMachineInstance
  source: kubevirt/kubevirt pkg/virt-handler/vm.go
  ready-when: conditions.Ready.status == 'True' || status.phase == 'Succeeded' || conditions.Paused.reason == 'PausedByUser'
  fail-when: status.phase == 'Failed'
  message: "conditions.PodScheduled.status == 'False' ? conditions.PodScheduled : conditions.Ready"

- group: [kubevirt.io, pool.kubevirt.io]
  kind: [VirtualMachineInstanceReplicaSet, VirtualMachinePool]
  source:
    - kubevirt/kubevirt pkg/virt-controller/watch/replicaset/replicaset.go
    - kubevirt/kubevirt pkg/virt-controller/watch/pool/pool.go
  ready-when:
    - status.?replicas.orValue(0) == spec.?replicas.orValue(1)
    - >-
      status.?readyReplicas.orValue(0) >= spec.?replicas.orValue(1) ||
      spec.virtualMachineTemplate.spec.runStrategy in ['Halted', 'Manual'] || spec.virtualMachineTemplate.spec.running == false
  message: conditions.ReplicaFailure

- group: [kubevirt.io, clone.kubevirt.io, snapshot.kubevirt.io]
  kind: [VirtualMachineInstanceMigration, VirtualMachineClone, VirtualMachineSnapshot]
  source:
    - kubevirt/kubevirt staging/src/kubevirt.io/api/core/v1/types.go
    - kubevirt/kubevirt staging/src/kubevirt.io/api/clone/v1beta1/types.go
    - kubevirt/kubevirt pkg/storage/snapshot/snapshot.go
  ready-when:
    - status.phase == 'Succeeded'
    - status.?readyToUse.orValue(true)
  fail-when: status.phase == 'Failed'
  message: [status.migrationState.failureReason, status.error.message]
  runs-once: true

- group: snapshot.kubevirt.io
  kind: VirtualMachineRestore
  source: kubevirt/kubevirt pkg/storage/snapshot/restore.go
  no-pods: true
  ready-when: status.complete == true
  fail-when: condition=Failure
  message: [conditions.Failure, conditions.Progressing]
  runs-once: true

- group: backup.kubevirt.io
  kind: VirtualMachineBackupTracker
  source: kubevirt/kubevirt pkg/virt-operator/resource/generate/components/crds.go
  never-reports: true

- group: [kubevirt.io, cdi.kubevirt.io]
  kind: [KubeVirt, CDI]
  source:
    - kubevirt/kubevirt pkg/virt-operator/kubevirt.go
    - kubevirt/kubevirt pkg/virt-operator/util/client.go
    - kubevirt/containerized-data-importer vendor/kubevirt.io/controller-lifecycle-operator-sdk/pkg/sdk/reconciler/reconciler.go
  ready-when:
    - condition=Available
    - conditions.Progressing.status != 'True'
    - conditions.Degraded.status != 'True'
    - status.?phase.orValue('Deployed') == 'Deployed'
  message: condition=Synchronized=False

- group: cdi.kubevirt.io
  kind: DataVolume
  source:
    - kubevirt/containerized-data-importer pkg/controller/datavolume/controller-base.go
    - kubevirt/containerized-data-importer pkg/controller/datavolume/import-controller.go
    - kubevirt/containerized-data-importer pkg/controller/datavolume/conditions.go
  # In the other four phases the next step is the user's: a consumer, an upload or another checkpoint.
  ready-when: status.phase in ['Succeeded', 'WaitForFirstConsumer', 'PendingPopulation', 'UploadReady', 'Paused']
  fail-when: status.phase == 'Failed'
  message:
    - "conditions.Running.status == 'False' ? conditions.Running.message : ''"
    - "conditions.Bound.status == 'False' ? conditions.Bound.message : ''"

- group: cdi.kubevirt.io
  kind: DataImportCron
  source: kubevirt/containerized-data-importer pkg/controller/dataimportcron-controller.go
  ready-when: condition=UpToDate
