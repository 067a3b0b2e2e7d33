- name: MariaDB runs
  want: Ready
  object:
    apiVersion: k8s.mariadb.com/v1alpha1
    kind: MariaDB
    metadata: {generation: 2}
    spec: {replicas: 3}
    status: {replicas: 3, conditions: [{type: Ready, status: "True", reason: StatefulSetReady, message: "Running"}, {type: Updated, status: "True", reason: Updated}]}
- name: MariaDB has an update pending
  want: Progressing
  says: "Pending update"
  object:
    apiVersion: k8s.mariadb.com/v1alpha1
    kind: MariaDB
    metadata: {generation: 2}
    spec: {replicas: 3}
    status: {replicas: 3, conditions: [{type: Ready, status: "True", reason: PendingUpdate, message: "Pending update"}, {type: Updated, status: "False", reason: PendingUpdate, message: "Pending update"}]}
- name: MariaDB leaves updates to the user
  want: Ready
  object:
    apiVersion: k8s.mariadb.com/v1alpha1
    kind: MariaDB
    metadata: {generation: 2}
    spec: {replicas: 3, updateStrategy: {type: OnDelete}}
    status: {replicas: 3, conditions: [{type: Ready, status: "True", reason: PendingUpdate, message: "Pending update"}, {type: Updated, status: "False", reason: PendingUpdate, message: "Pending update"}]}
- name: MariaDB is cordoned
  want: Ready
  object:
    apiVersion: k8s.mariadb.com/v1alpha1
    kind: MariaDB
    metadata: {generation: 2}
    spec: {replicas: 3, maintenance: {enabled: true, cordon: true}}
    status: {replicas: 3, conditions: [{type: Ready, status: "False", reason: Cordoned, message: "Cordoned"}]}
- name: MariaDB has an error
  want: Progressing
  says: "Error reconciling Secret"
  object:
    apiVersion: k8s.mariadb.com/v1alpha1
    kind: MariaDB
    metadata: {generation: 2}
    spec: {replicas: 3}
    status: {conditions: [{type: Ready, status: "False", reason: Failed, message: "Error reconciling Secret"}]}
- name: MariaDB is scaled to zero
  want: Ready
  object:
    apiVersion: k8s.mariadb.com/v1alpha1
    kind: MariaDB
    metadata: {generation: 2}
    spec: {replicas: 0}
    status: {conditions: [{type: Ready, status: "False", reason: StatefulSetNotReady}]}
- name: MariaDB scales to zero
  want: Progressing
  object:
    apiVersion: k8s.mariadb.com/v1alpha1
    kind: MariaDB
    metadata: {generation: 2}
    spec: {replicas: 0}
    status: {replicas: 3}
- name: MaxScale has a server in maintenance
  want: Ready
  object:
    apiVersion: k8s.mariadb.com/v1alpha1
    kind: MaxScale
    metadata: {generation: 2}
    spec: {replicas: 3, servers: [{name: b}, {name: a, maintenance: true}]}
    status: {replicas: 3, conditions: [{type: Ready, status: "False", reason: MaxScaleNotReady, message: "Server a in maintenance"}]}
- name: User is created
  want: Ready
  object:
    apiVersion: k8s.mariadb.com/v1alpha1
    kind: User
    metadata: {generation: 2}
    status: {conditions: [{type: Ready, status: "True", reason: Created}]}
- name: User waits for the server
  want: Progressing
  object:
    apiVersion: k8s.mariadb.com/v1alpha1
    kind: User
    metadata: {generation: 2}
    status: {conditions: [{type: Ready, status: "False", reason: Failed, message: "MariaDB not ready"}]}
- name: Backup is scheduled
  want: Ready
  object:
    apiVersion: k8s.mariadb.com/v1alpha1
    kind: Backup
    metadata: {generation: 2}
    spec: {schedule: {cron: "0 0 * * *"}}
    status: {conditions: [{type: Complete, status: "False", reason: CronJobScheduled, message: "Scheduled"}]}
- name: Backup is not scheduled yet
  want: Progressing
  says: "MariaDB not ready"
  object:
    apiVersion: k8s.mariadb.com/v1alpha1
    kind: Backup
    metadata: {generation: 2}
    spec: {schedule: {cron: "0 0 * * *"}}
    status: {conditions: [{type: Complete, status: "False", reason: Failed, message: "MariaDB not ready"}]}
- name: Backup is complete
  want: Ready
  object:
    apiVersion: k8s.mariadb.com/v1alpha1
    kind: Backup
    metadata: {generation: 2}
    status: {conditions: [{type: Complete, status: "True", reason: JobComplete, message: "Success"}]}
- name: Backup waits for the server
  want: Progressing
  object:
    apiVersion: k8s.mariadb.com/v1alpha1
    kind: Backup
    metadata: {generation: 2}
    status: {conditions: [{type: Complete, status: "False", reason: Failed, message: "MariaDB not ready"}]}
- name: Backup has failed
  want: Failed
  says: "Failed"
  object:
    apiVersion: k8s.mariadb.com/v1alpha1
    kind: Backup
    metadata: {generation: 2}
    status: {conditions: [{type: Complete, status: "True", reason: JobFailed, message: "Failed"}]}
- name: PointInTimeRecovery never reports
  want: Ready
  object:
    apiVersion: k8s.mariadb.com/v1alpha1
    kind: PointInTimeRecovery
    metadata: {generation: 2}
- name: MariaDB has no count
  want: Ready
  object:
    apiVersion: k8s.mariadb.com/v1alpha1
    kind: MariaDB
    metadata: {generation: 2}
    spec: {replicas: 1}
    status: {conditions: [{type: Ready, status: "True", reason: StatefulSetReady}]}
