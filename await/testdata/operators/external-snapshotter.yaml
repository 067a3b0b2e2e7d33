- name: ready to use
  want: Ready
  object:
    apiVersion: snapshot.storage.k8s.io/v1
    kind: VolumeSnapshot
    metadata: {generation: 1}
    status: {readyToUse: true}

- name: cut but still uploading
  want: Progressing
  object:
    apiVersion: snapshot.storage.k8s.io/v1
    kind: VolumeSnapshot
    metadata: {generation: 1}
    status: {readyToUse: false, creationTime: "2026-01-01T00:00:00Z"}

- name: an error that is retried
  want: Progressing
  says: not yet bound
  object:
    apiVersion: snapshot.storage.k8s.io/v1
    kind: VolumeSnapshot
    metadata: {generation: 1}
    status: {readyToUse: false, error: {message: the claim is not yet bound}}
