- name: postgresql runs
  want: Ready
  object:
    apiVersion: acid.zalan.do/v1
    kind: postgresql
    metadata: {generation: 2}
    status: {PostgresClusterStatus: Running}
  other:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: example, generation: 2}
    spec: {replicas: 3, updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 2, updatedReplicas: 3, readyReplicas: 3, availableReplicas: 3}
- name: postgresql lacks an added replica
  want: Progressing
  object:
    apiVersion: acid.zalan.do/v1
    kind: postgresql
    metadata: {generation: 2}
    status: {PostgresClusterStatus: Running}
  other:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: example, generation: 2}
    spec: {replicas: 3, updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 2, updatedReplicas: 3, readyReplicas: 2, availableReplicas: 2}
- name: postgresql updates
  want: Progressing
  object:
    apiVersion: acid.zalan.do/v1
    kind: postgresql
    metadata: {generation: 2}
    status: {PostgresClusterStatus: Updating}
  other:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: example, generation: 2}
    spec: {replicas: 3, updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 2, updatedReplicas: 3, readyReplicas: 3, availableReplicas: 3}
- name: postgresql could not be updated
  want: Failed
  says: "UpdateFailed"
  object:
    apiVersion: acid.zalan.do/v1
    kind: postgresql
    metadata: {generation: 2}
    status: {PostgresClusterStatus: UpdateFailed}
  other:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: example, generation: 2}
    spec: {replicas: 3, updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 2, updatedReplicas: 3, readyReplicas: 3, availableReplicas: 3}
- name: PostgresTeam never reports
  want: Ready
  object:
    apiVersion: acid.zalan.do/v1
    kind: PostgresTeam
    metadata: {generation: 2}
