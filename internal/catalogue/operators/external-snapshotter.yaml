# An error is retried, and cleared when the snapshot is ready.
- group: [snapshot.storage.k8s.io, groupsnapshot.storage.k8s.io]
  kind: [VolumeSnapshot, VolumeSnapshotContent, VolumeGroupSnapshot, VolumeGroupSnapshotContent]
  source:
    - kubernetes-csi/external-snapshotter pkg/common-controller/snapshot_controller.go
    - kubernetes-csi/external-snapshotter pkg/common-controller/groupsnapshot_controller_helper.go
    - kubernetes-csi/external-snapshotter pkg/sidecar-controller/snapshot_controller.go
  no-pods: true
  ready-when: status.readyToUse == true
  message: status.error.message
