- name: Cluster is healthy
  want: Ready
  object:
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {generation: 2}
    spec: {instances: 3}
    status: {phase: Cluster in healthy state, instances: 3, readyInstances: 3, currentPrimary: db-1, targetPrimary: db-1}
- name: Cluster is short of an instance
  want: Progressing
  object:
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {generation: 2}
    spec: {instances: 4}
    status: {phase: Cluster in healthy state, instances: 3, readyInstances: 3, currentPrimary: db-1, targetPrimary: db-1}
- name: Cluster has another image
  want: Progressing
  object:
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {generation: 2}
    spec: {instances: 3, imageName: "pg:16.2"}
    status: {phase: Cluster in healthy state, instances: 3, readyInstances: 3, currentPrimary: db-1, targetPrimary: db-1, image: "pg:16.1"}
- name: Cluster upgrades
  want: Progressing
  says: "Restarting instance db-2"
  object:
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {generation: 2}
    spec: {instances: 3}
    status: {phase: Upgrading cluster, phaseReason: Restarting instance db-2}
- name: Cluster is unrecoverable
  want: Failed
  says: "No pods are active"
  object:
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {generation: 2}
    spec: {instances: 3}
    status: {phase: Cluster is unrecoverable and needs manual intervention, phaseReason: No pods are active}
- name: Cluster is not reconciled
  want: Suspended
  object:
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {generation: 2, annotations: {cnpg.io/reconciliationLoop: "disabled"}}
    spec: {instances: 3}
    status: {phase: Cluster in healthy state, instances: 3, readyInstances: 3, currentPrimary: db-1, targetPrimary: db-1}
- name: Cluster is fenced
  want: Suspended
  object:
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {generation: 2, annotations: {cnpg.io/fencedInstances: "[\"*\"]"}}
    spec: {instances: 3}
    status: {phase: Cluster in healthy state, instances: 3, readyInstances: 3, currentPrimary: db-1, targetPrimary: db-1}
- name: Cluster is no longer fenced
  want: Ready
  object:
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {generation: 2, annotations: {cnpg.io/fencedInstances: "[]"}}
    spec: {instances: 3}
    status: {phase: Cluster in healthy state, instances: 3, readyInstances: 3, currentPrimary: db-1, targetPrimary: db-1}
- name: Cluster hibernates
  want: Ready
  object:
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {generation: 2, annotations: {cnpg.io/hibernation: "on"}}
    spec: {instances: 3}
    status: {conditions: [{type: cnpg.io/hibernation, status: "True", reason: Hibernated}]}
- name: Cluster is yet to hibernate
  want: Progressing
  object:
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {generation: 2, annotations: {cnpg.io/hibernation: "on"}}
    spec: {instances: 3}
    status: {phase: Cluster in healthy state, instances: 3, readyInstances: 3, currentPrimary: db-1, targetPrimary: db-1}
- name: Cluster cannot hibernate while it is not reconciled
  want: Suspended
  object:
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {generation: 2, annotations: {cnpg.io/hibernation: "on", cnpg.io/reconciliationLoop: disabled}}
    spec: {instances: 3}
    status: {phase: Cluster in healthy state, instances: 3, readyInstances: 3, currentPrimary: db-1, targetPrimary: db-1}
- name: Database is applied
  want: Ready
  object:
    apiVersion: postgresql.cnpg.io/v1
    kind: Database
    metadata: {generation: 2}
    status: {observedGeneration: 2, applied: true}
- name: Database is applied for an older spec
  want: Unobserved
  object:
    apiVersion: postgresql.cnpg.io/v1
    kind: Database
    metadata: {generation: 2}
    status: {observedGeneration: 1, applied: true}
- name: Database has an error after a change
  want: Progressing
  says: "role app does not exist"
  object:
    apiVersion: postgresql.cnpg.io/v1
    kind: Database
    metadata: {generation: 2}
    status: {observedGeneration: 1, applied: false, message: role app does not exist}
- name: Backup is complete
  want: Ready
  object:
    apiVersion: postgresql.cnpg.io/v1
    kind: Backup
    metadata: {generation: 2}
    status: {phase: completed}
- name: Backup runs
  want: Progressing
  object:
    apiVersion: postgresql.cnpg.io/v1
    kind: Backup
    metadata: {generation: 2}
    status: {phase: running}
- name: Backup has failed
  want: Failed
  says: "no bucket"
  object:
    apiVersion: postgresql.cnpg.io/v1
    kind: Backup
    metadata: {generation: 2}
    status: {phase: failed, error: no bucket}
- name: Pooler is active
  want: Ready
  object:
    apiVersion: postgresql.cnpg.io/v1
    kind: Pooler
    metadata: {generation: 2}
    spec: {instances: 1}
    status: {phase: active, instances: 1}
  other:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: example, generation: 2}
    spec: {replicas: 1}
    status: {observedGeneration: 2, replicas: 1, updatedReplicas: 1, availableReplicas: 1}
- name: Pooler has no phase in an older release
  want: Ready
  object:
    apiVersion: postgresql.cnpg.io/v1
    kind: Pooler
    metadata: {generation: 2}
    spec: {instances: 1}
    status: {instances: 1}
  other:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: example, generation: 2}
    spec: {replicas: 1}
    status: {observedGeneration: 2, replicas: 1, updatedReplicas: 1, availableReplicas: 1}
- name: Pooler rolls out
  want: Progressing
  object:
    apiVersion: postgresql.cnpg.io/v1
    kind: Pooler
    metadata: {generation: 2}
    spec: {instances: 1}
    status: {phase: active, instances: 1}
  other:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: example, generation: 2}
    spec: {replicas: 1}
    status: {observedGeneration: 2, replicas: 1, updatedReplicas: 0, availableReplicas: 1}
- name: Pooler lacks its cluster
  want: Progressing
  says: "Cluster db not found"
  object:
    apiVersion: postgresql.cnpg.io/v1
    kind: Pooler
    metadata: {generation: 2}
    spec: {instances: 1}
    status: {phase: inactive, phaseReason: Cluster db not found}
  other:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: example, generation: 2}
    spec: {replicas: 1}
    status: {observedGeneration: 2, replicas: 1, updatedReplicas: 1, availableReplicas: 1}
- name: ScheduledBackup is scheduled
  want: Ready
  object:
    apiVersion: postgresql.cnpg.io/v1
    kind: ScheduledBackup
    metadata: {generation: 2}
    status: {lastCheckTime: "2026-01-01T00:00:00Z"}
- name: ScheduledBackup is invalid
  want: Failed
  says: "bad schedule"
  object:
    apiVersion: postgresql.cnpg.io/v1
    kind: ScheduledBackup
    metadata: {generation: 2}
    status: {error: bad schedule}
- name: ImageCatalog never reports
  want: Ready
  object:
    apiVersion: postgresql.cnpg.io/v1
    kind: ImageCatalog
    metadata: {generation: 2}
- name: Cluster has only its phase
  want: Ready
  object:
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {generation: 2}
    spec: {instances: 3}
    status: {phase: Cluster in healthy state}
- name: Cluster has no ready instance
  want: Progressing
  object:
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {generation: 2}
    spec: {instances: 3}
    status: {phase: Cluster in healthy state, instances: 3}
- name: Cluster is invalid
  want: Failed
  says: bad size
  object:
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {generation: 2}
    status: {phase: Invalid cluster definition, phaseReason: bad size}
