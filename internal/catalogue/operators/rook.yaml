- group: ceph.rook.io
  kind: CephCluster
  source:
    - rook/rook pkg/operator/ceph/cluster/cluster.go
    - rook/rook pkg/operator/ceph/cluster/cephstatus.go
    - rook/rook pkg/operator/ceph/controller/conditions.go
  # Many working clusters have HEALTH_WARN for good. In older releases the health check sets the phase to Ready
  # even before the first reconcile has succeeded, but leaves the condition Progressing.
  ready-when:
    - status.phase in ['Ready', 'Connected'] || !has(status.phase) && status.state in ['Created', 'Connected']
    - status.?ceph.?health.orValue('') != 'HEALTH_ERR'
    - has(status.observedGeneration) || conditions.Progressing.reason != 'ClusterProgressing'
  message:
    - "status.phase in ['Ready', 'Connected'] ? '' : status.message"
    - status.ceph.details.filter(k, status.ceph.details[k].severity == 'HEALTH_ERR').map(k, status.ceph.details[k].message)[0]

- group: ceph.rook.io
  kind: CephCOSIDriver
  source: rook/rook deploy/examples/crds.yaml
  never-reports: true

# Only recent releases give it a status.
- group: ceph.rook.io
  kind: CephBucketNotification
  source: rook/rook pkg/operator/ceph/object/notification/controller.go
  no-pods: true
  may-not-report: true
  ready-when: status.phase == 'Ready'

# The phases Failure, Failed and ReconcileFailed are all retried. Older releases call a healthy object store Connected.
- group: ceph.rook.io
  kind: [CephFilesystem, CephFilesystemMirror, CephNFS, CephNVMeOFGateway, CephObjectStore, CephRBDMirror]
  source:
    - rook/rook pkg/operator/ceph/file/controller.go
    - rook/rook pkg/operator/ceph/object/controller.go
    - rook/rook pkg/operator/ceph/nfs/controller.go
  ready-when: status.phase in ['Ready', 'Connected']

# The same, for the kinds that run no daemon.
- group: ceph.rook.io
  kind: "*"
  source: [rook/rook pkg/operator/ceph/pool/controller.go, rook/rook pkg/operator/ceph/object/user/controller.go]
  no-pods: true
  ready-when: status.phase in ['Ready', 'Connected']

- group: objectbucket.io
  kind: ObjectBucketClaim
  source: kube-object-storage/lib-bucket-provisioner pkg/provisioner/controller.go
  no-pods: true
  ready-when: status.phase == 'Bound'
