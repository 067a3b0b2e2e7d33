- name: stopped on purpose
  want: Ready
  object:
    apiVersion: kubevirt.io/v1
    kind: VirtualMachine
    metadata: {generation: 2}
    spec: {runStrategy: Halted}
    status:
      printableStatus: Stopped
      observedGeneration: 1
      desiredGeneration: 1
      conditions:
        - {type: Ready, status: "False", reason: VMINotExists}

- name: still stopping
  want: Progressing
  object:
    apiVersion: kubevirt.io/v1
    kind: VirtualMachine
    metadata: {generation: 2}
    spec: {running: false}
    status: {created: true, printableStatus: Stopping, desiredGeneration: 2}

- name: the halt is not yet seen
  want: Unobserved
  object:
    apiVersion: kubevirt.io/v1
    kind: VirtualMachine
    metadata: {generation: 2}
    spec: {runStrategy: Halted}
    status: {created: true, ready: true, printableStatus: Running, desiredGeneration: 1}

- name: running, changed live
  want: Ready
  object:
    apiVersion: kubevirt.io/v1
    kind: VirtualMachine
    metadata: {generation: 2}
    spec: {runStrategy: Always}
    status:
      created: true
      ready: true
      printableStatus: Running
      observedGeneration: 1
      desiredGeneration: 2
      conditions:
        - {type: Ready, status: "True"}

- name: the change is not yet seen
  want: Unobserved
  object:
    apiVersion: kubevirt.io/v1
    kind: VirtualMachine
    metadata: {generation: 2}
    spec: {runStrategy: Always}
    status:
      created: true
      ready: true
      printableStatus: Running
      observedGeneration: 1
      desiredGeneration: 1
      conditions:
        - {type: Ready, status: "True"}

- name: not yet started
  want: Progressing
  says: Stopped
  object:
    apiVersion: kubevirt.io/v1
    kind: VirtualMachine
    metadata: {generation: 2}
    spec: {running: true}
    status: {printableStatus: Stopped}

- name: no node fits
  want: Progressing
  says: 0/3 nodes
  object:
    apiVersion: kubevirt.io/v1
    kind: VirtualMachine
    metadata: {generation: 2}
    spec: {runStrategy: Always}
    status:
      created: true
      printableStatus: ErrorUnschedulable
      desiredGeneration: 2
      conditions:
        - {type: PodScheduled, status: "False", reason: Unschedulable, message: 0/3 nodes are available}

- name: the change needs a restart
  want: Failed
  says: changed live
  object:
    apiVersion: kubevirt.io/v1
    kind: VirtualMachine
    metadata: {generation: 2}
    spec: {runStrategy: Always}
    status:
      created: true
      ready: true
      printableStatus: Running
      observedGeneration: 1
      desiredGeneration: 2
      conditions:
        - {type: Ready, status: "True"}
        - {type: RestartRequired, status: "True", message: a field cannot be changed live}

- name: manual and stopped
  want: Ready
  object:
    apiVersion: kubevirt.io/v1
    kind: VirtualMachine
    metadata: {generation: 2}
    spec: {runStrategy: Manual}
    status: {printableStatus: Stopped}

- name: its one run has succeeded
  want: Ready
  object:
    apiVersion: kubevirt.io/v1
    kind: VirtualMachine
    metadata: {generation: 2}
    spec: {runStrategy: Once}
    status: {created: true, printableStatus: Stopped, desiredGeneration: 2}
  other: {apiVersion: kubevirt.io/v1, kind: VirtualMachineInstance, metadata: {name: example}, status: {phase: Succeeded}}

- name: its one run has failed
  want: Failed
  object:
    apiVersion: kubevirt.io/v1
    kind: VirtualMachine
    metadata: {generation: 2}
    spec: {runStrategy: Once}
    status: {created: true, printableStatus: Stopped, desiredGeneration: 2}
  other: {apiVersion: kubevirt.io/v1, kind: VirtualMachineInstance, metadata: {name: example}, status: {phase: Failed}}

- name: a ready instance
  want: Ready
  object:
    apiVersion: kubevirt.io/v1
    kind: VirtualMachineInstance
    metadata: {generation: 2}
    status:
      phase: Running
      conditions:
        - {type: Ready, status: "True"}

- name: an instance without a node
  want: Progressing
  says: 0/3 nodes
  object:
    apiVersion: kubevirt.io/v1
    kind: VirtualMachineInstance
    metadata: {generation: 2}
    status:
      phase: Scheduling
      conditions:
        - {type: PodScheduled, status: "False", reason: Unschedulable, message: 0/3 nodes are available}

- name: a failed instance
  want: Failed
  object:
    apiVersion: kubevirt.io/v1
    kind: VirtualMachineInstance
    metadata: {generation: 2}
    status: {phase: Failed}

- name: a full pool
  want: Ready
  object:
    apiVersion: pool.kubevirt.io/v1alpha1
    kind: VirtualMachinePool
    metadata: {generation: 2}
    spec: {replicas: 3}
    status: {replicas: 3, readyReplicas: 3}

- name: a pool that is short
  want: Progressing
  says: exceeded quota
  object:
    apiVersion: pool.kubevirt.io/v1alpha1
    kind: VirtualMachinePool
    metadata: {generation: 2}
    spec: {replicas: 3}
    status:
      replicas: 2
      conditions:
        - {type: ReplicaFailure, status: "True", message: exceeded quota}

- name: migrated
  want: Ready
  object:
    apiVersion: kubevirt.io/v1
    kind: VirtualMachineInstanceMigration
    metadata: {generation: 2}
    status: {phase: Succeeded}

- name: migrating
  want: Progressing
  object:
    apiVersion: kubevirt.io/v1
    kind: VirtualMachineInstanceMigration
    metadata: {generation: 2}
    status: {phase: Running}

- name: a failed migration
  want: Failed
  says: timed out
  object:
    apiVersion: kubevirt.io/v1
    kind: VirtualMachineInstanceMigration
    metadata: {generation: 2}
    status: {phase: Failed, migrationState: {failureReason: timed out}}

- name: restored
  want: Ready
  object:
    apiVersion: snapshot.kubevirt.io/v1beta1
    kind: VirtualMachineRestore
    metadata: {generation: 2}
    status: {complete: true}

- name: restoring
  want: Progressing
  object:
    apiVersion: snapshot.kubevirt.io/v1beta1
    kind: VirtualMachineRestore
    metadata: {generation: 2}
    status: {complete: false}

- name: a failed restore
  want: Failed
  says: target is running
  object:
    apiVersion: snapshot.kubevirt.io/v1beta1
    kind: VirtualMachineRestore
    metadata: {generation: 2}
    status:
      complete: false
      conditions:
        - {type: Failure, status: "True", reason: the target is running}

- name: a tracker
  want: Ready
  object:
    apiVersion: backup.kubevirt.io/v1alpha1
    kind: VirtualMachineBackupTracker
    metadata: {generation: 2}

- name: deployed
  want: Ready
  object:
    apiVersion: kubevirt.io/v1
    kind: KubeVirt
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      phase: Deployed
      conditions:
        - {type: Available, status: "True"}
        - {type: Progressing, status: "False"}
        - {type: Degraded, status: "False"}

- name: updating
  want: Progressing
  object:
    apiVersion: kubevirt.io/v1
    kind: KubeVirt
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      phase: Deploying
      conditions:
        - {type: Available, status: "True"}
        - {type: Progressing, status: "True", message: moving to a new version}

- name: an error while deploying
  want: Progressing
  says: cannot create
  object:
    apiVersion: kubevirt.io/v1
    kind: KubeVirt
    metadata: {generation: 2}
    status:
      phase: Deploying
      conditions:
        - {type: Available, status: "False"}
        - {type: Synchronized, status: "False", reason: DeploymentFailed, message: cannot create a role}

- name: imported
  want: Ready
  object:
    apiVersion: cdi.kubevirt.io/v1beta1
    kind: DataVolume
    metadata: {generation: 2}
    status: {phase: Succeeded}

- name: it waits for a consumer
  want: Ready
  object:
    apiVersion: cdi.kubevirt.io/v1beta1
    kind: DataVolume
    metadata: {generation: 2}
    status: {phase: WaitForFirstConsumer}

- name: an import is retried
  want: Progressing
  says: 404
  object:
    apiVersion: cdi.kubevirt.io/v1beta1
    kind: DataVolume
    metadata: {generation: 2}
    status:
      phase: ImportInProgress
      conditions:
        - {type: Running, status: "False", reason: Error, message: got status 404}

- name: the claim is lost
  want: Failed
  says: claim is lost
  object:
    apiVersion: cdi.kubevirt.io/v1beta1
    kind: DataVolume
    metadata: {generation: 2}
    status:
      phase: Failed
      conditions:
        - {type: Bound, status: "False", reason: ClaimLost, message: the claim is lost}

- name: the latest image is imported
  want: Ready
  object:
    apiVersion: cdi.kubevirt.io/v1beta1
    kind: DataImportCron
    metadata: {generation: 2}
    status:
      conditions:
        - {type: UpToDate, status: "True"}

- name: an import is under way
  want: Progressing
  object:
    apiVersion: cdi.kubevirt.io/v1beta1
    kind: DataImportCron
    metadata: {generation: 2}
    status:
      conditions:
        - {type: UpToDate, status: "False", reason: ImportProgressing}

- name: the restart is under way
  want: Progressing
  object:
    apiVersion: kubevirt.io/v1
    kind: VirtualMachine
    metadata: {generation: 2}
    spec: {runStrategy: Always}
    status: {created: true, desiredGeneration: 2, printableStatus: Stopping, conditions: [{type: RestartRequired, status: "True"}]}
