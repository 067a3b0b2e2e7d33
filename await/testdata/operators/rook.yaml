- name: ready with a warning
  want: Ready
  object:
    apiVersion: ceph.rook.io/v1
    kind: CephCluster
    metadata: {generation: 2}
    status: {observedGeneration: 2, phase: Ready, ceph: {health: HEALTH_WARN}}

- name: an external cluster
  want: Ready
  object:
    apiVersion: ceph.rook.io/v1
    kind: CephCluster
    metadata: {generation: 2}
    status: {phase: Connected, ceph: {health: HEALTH_WARN}}

- name: ready before 1.9
  want: Ready
  object:
    apiVersion: ceph.rook.io/v1
    kind: CephCluster
    metadata: {generation: 2}
    status: {phase: Ready, ceph: {health: HEALTH_WARN}}

- name: the first reconcile has not ended
  want: Progressing
  object:
    apiVersion: ceph.rook.io/v1
    kind: CephCluster
    metadata: {generation: 2}
    status:
      phase: Ready
      conditions: [{type: Progressing, status: "True", reason: ClusterProgressing, message: Configuring Ceph OSDs}]

- name: configuring
  want: Progressing
  says: Ceph OSDs
  object:
    apiVersion: ceph.rook.io/v1
    kind: CephCluster
    metadata: {generation: 2}
    status: {phase: Progressing, message: Configuring Ceph OSDs}

- name: ready with an older spec
  want: Unobserved
  object:
    apiVersion: ceph.rook.io/v1
    kind: CephCluster
    metadata: {generation: 2}
    status: {observedGeneration: 1, phase: Ready}

- name: Ceph has an error
  want: Progressing
  says: 1 full osd
  object:
    apiVersion: ceph.rook.io/v1
    kind: CephCluster
    metadata: {generation: 2}
    status: {observedGeneration: 2, phase: Ready, ceph: {health: HEALTH_ERR, details: {OSD_FULL: {severity: HEALTH_ERR, message: 1 full osd}}}}

- name: a notification
  want: Ready
  object:
    apiVersion: ceph.rook.io/v1
    kind: CephBucketNotification
    metadata: {generation: 2}

- name: a ready pool
  want: Ready
  object:
    apiVersion: ceph.rook.io/v1
    kind: CephBlockPool
    metadata: {generation: 2}
    status: {observedGeneration: 2, phase: Ready}

- name: a failure is retried
  want: Progressing
  object:
    apiVersion: ceph.rook.io/v1
    kind: CephBlockPool
    metadata: {generation: 2}
    status: {phase: Failure}

- name: a bound claim
  want: Ready
  object:
    apiVersion: objectbucket.io/v1alpha1
    kind: ObjectBucketClaim
    metadata: {generation: 2}
    status: {phase: Bound}

- name: a pending claim
  want: Progressing
  object:
    apiVersion: objectbucket.io/v1alpha1
    kind: ObjectBucketClaim
    metadata: {generation: 2}
    status: {phase: Pending}

- name: a notification has an error
  want: Progressing
  object:
    apiVersion: ceph.rook.io/v1
    kind: CephBucketNotification
    metadata: {generation: 2}
    status: {phase: ReconcileFailed}

- name: a driver has no status
  want: Ready
  object:
    apiVersion: ceph.rook.io/v1
    kind: CephCOSIDriver
    metadata: {generation: 2}

- name: an object store of an older release
  want: Ready
  object:
    apiVersion: ceph.rook.io/v1
    kind: CephObjectStore
    metadata: {generation: 2}
    status: {phase: Connected}

- name: a file system is being set up
  want: Progressing
  object:
    apiVersion: ceph.rook.io/v1
    kind: CephFilesystem
    metadata: {generation: 2}
    status: {phase: Progressing}
