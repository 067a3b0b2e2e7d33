- name: Tenant is ready
  want: Ready
  object:
    apiVersion: minio.min.io/v2
    kind: Tenant
    metadata: {generation: 2}
    status: {currentState: Initialized, healthStatus: green, pools: [{ssName: db-a}]}
  other:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db-a, generation: 2}
    spec: {replicas: 3, updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 2, updatedReplicas: 3, readyReplicas: 3, availableReplicas: 3}
- name: Tenant rolls out
  want: Progressing
  object:
    apiVersion: minio.min.io/v2
    kind: Tenant
    metadata: {generation: 2}
    status: {currentState: Initialized, healthStatus: green, pools: [{ssName: db-a}]}
  other:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db-a, generation: 2}
    spec: {replicas: 3, updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 2, updatedReplicas: 1, readyReplicas: 3, availableReplicas: 3}
- name: Tenant heals
  want: Progressing
  says: "Healing"
  object:
    apiVersion: minio.min.io/v2
    kind: Tenant
    metadata: {generation: 2}
    status: {currentState: Initialized, healthStatus: yellow, healthMessage: Healing, pools: [{ssName: db-a}]}
  other:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db-a, generation: 2}
    spec: {replicas: 3, updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 2, updatedReplicas: 3, readyReplicas: 3, availableReplicas: 3}
- name: Tenant cannot drop a pool
  want: Failed
  says: "Not Allowed"
  object:
    apiVersion: minio.min.io/v2
    kind: Tenant
    metadata: {generation: 2}
    status: {currentState: Pool Decommissioning Not Allowed, pools: [{ssName: db-a}]}
  other:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db-a, generation: 2}
    spec: {replicas: 3, updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 2, updatedReplicas: 3, readyReplicas: 3, availableReplicas: 3}
- name: PolicyBinding never reports
  want: Ready
  object:
    apiVersion: sts.min.io/v1beta1
    kind: PolicyBinding
    metadata: {generation: 2}
- name: MinIOJob has succeeded
  want: Ready
  object:
    apiVersion: job.min.io/v1alpha1
    kind: MinIOJob
    metadata: {generation: 2}
    status: {phase: Success}
- name: MinIOJob lacks a binding
  want: Progressing
  says: "no policybinding"
  object:
    apiVersion: job.min.io/v1alpha1
    kind: MinIOJob
    metadata: {generation: 2}
    status: {phase: Error, message: no policybinding found}
- name: MinIOJob has failed
  want: Failed
  object:
    apiVersion: job.min.io/v1alpha1
    kind: MinIOJob
    metadata: {generation: 2}
    status: {phase: Failed}
- name: Tenant of an old release has no health
  want: Ready
  object:
    apiVersion: minio.min.io/v2
    kind: Tenant
    metadata: {generation: 2}
    status: {currentState: Initialized}
- name: Tenant is invalid
  want: Failed
  says: "0 servers"
  object:
    apiVersion: minio.min.io/v2
    kind: Tenant
    metadata: {generation: 2}
    status: {currentState: "pool #0 cannot have 0 servers"}
- name: Tenant is not alone
  want: Failed
  says: "already exists"
  object:
    apiVersion: minio.min.io/v2
    kind: Tenant
    metadata: {generation: 2}
    status: {currentState: Another MinIO Tenant already exists in the namespace}
