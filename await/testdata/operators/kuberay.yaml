- name: all workers are ready
  want: Ready
  object:
    apiVersion: ray.io/v1
    kind: RayCluster
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      state: ready
      desiredWorkerReplicas: 2
      availableWorkerReplicas: 2
      readyWorkerReplicas: 2
      conditions:
        - {type: HeadPodReady, status: "True"}

- name: a head without workers
  want: Ready
  object:
    apiVersion: ray.io/v1
    kind: RayCluster
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      state: ready
      conditions:
        - {type: HeadPodReady, status: "True"}

- name: an older release counts running workers
  want: Ready
  object:
    apiVersion: ray.io/v1
    kind: RayCluster
    metadata: {generation: 2}
    status: {observedGeneration: 2, state: ready, desiredWorkerReplicas: 2, availableWorkerReplicas: 2}

- name: scaling up
  want: Progressing
  object:
    apiVersion: ray.io/v1
    kind: RayCluster
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      state: ready
      desiredWorkerReplicas: 3
      availableWorkerReplicas: 3
      readyWorkerReplicas: 2
      conditions:
        - {type: HeadPodReady, status: "True"}

- name: scaling down
  want: Progressing
  object:
    apiVersion: ray.io/v1
    kind: RayCluster
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      state: ready
      desiredWorkerReplicas: 1
      availableWorkerReplicas: 2
      readyWorkerReplicas: 2
      conditions:
        - {type: HeadPodReady, status: "True"}

- name: pods cannot be created
  want: Progressing
  says: exceeded quota
  object:
    apiVersion: ray.io/v1
    kind: RayCluster
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      state: ready
      desiredWorkerReplicas: 3
      availableWorkerReplicas: 2
      readyWorkerReplicas: 2
      conditions:
        - {type: HeadPodReady, status: "True"}
        - {type: ReplicaFailure, status: "True", reason: FailedCreateWorkerPod, message: "exceeded quota"}

- name: serving
  want: Ready
  object:
    apiVersion: ray.io/v1
    kind: RayService
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      serviceStatus: Running
      activeServiceStatus: {rayClusterName: a, applicationStatuses: {app: {status: RUNNING}}}
      pendingServiceStatus: {}
      conditions:
        - {type: Ready, status: "True", observedGeneration: 2}

- name: an application is updated in place
  want: Progressing
  object:
    apiVersion: ray.io/v1
    kind: RayService
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      serviceStatus: Running
      activeServiceStatus: {rayClusterName: a, applicationStatuses: {app: {status: DEPLOYING}}}
      conditions:
        - {type: Ready, status: "True", observedGeneration: 2}

- name: a new cluster replaces one that has failed
  want: Progressing
  object:
    apiVersion: ray.io/v1
    kind: RayService
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      serviceStatus: Running
      activeServiceStatus: {rayClusterName: a, applicationStatuses: {app: {status: DEPLOY_FAILED}}}
      pendingServiceStatus: {rayClusterName: b}
      conditions:
        - {type: Ready, status: "True", observedGeneration: 2}

- name: the application fails in place
  want: Failed
  says: no such module
  object:
    apiVersion: ray.io/v1
    kind: RayService
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      serviceStatus: Running
      activeServiceStatus: {rayClusterName: a, applicationStatuses: {app: {status: DEPLOY_FAILED, message: no such module}}}
      conditions:
        - {type: Ready, status: "True", observedGeneration: 2}

- name: the application fails on the new cluster
  want: Failed
  says: no such module
  object:
    apiVersion: ray.io/v1
    kind: RayService
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      serviceStatus: Running
      activeServiceStatus: {rayClusterName: a, applicationStatuses: {app: {status: RUNNING}}}
      pendingServiceStatus: {rayClusterName: b, applicationStatuses: {app: {status: DEPLOY_FAILED, message: no such module}}}
      conditions:
        - {type: Ready, status: "True", observedGeneration: 2}

- name: the spec is invalid
  want: Failed
  says: name is too long
  object:
    apiVersion: ray.io/v1
    kind: RayService
    metadata: {generation: 1}
    status:
      conditions:
        - {type: Ready, status: "False", reason: ValidationFailed, message: "the name is too long"}

- name: the job has succeeded
  want: Ready
  object:
    apiVersion: ray.io/v1
    kind: RayJob
    metadata: {generation: 2}
    status: {jobDeploymentStatus: Complete, jobStatus: SUCCEEDED}

- name: the job is retried
  want: Progressing
  object:
    apiVersion: ray.io/v1
    kind: RayJob
    metadata: {generation: 2}
    spec: {backoffLimit: 2}
    status: {jobDeploymentStatus: Retrying, jobStatus: FAILED}

- name: no retries are left
  want: Failed
  says: exit code 1
  object:
    apiVersion: ray.io/v1
    kind: RayJob
    metadata: {generation: 2}
    spec: {backoffLimit: 2}
    status: {jobDeploymentStatus: Failed, jobStatus: FAILED, message: exit code 1}

- name: the job has failed in an older release
  want: Failed
  object:
    apiVersion: ray.io/v1
    kind: RayJob
    metadata: {generation: 2}
    spec: {entrypoint: python job.py}
    status: {jobDeploymentStatus: Running, jobStatus: FAILED}

- name: the job was stopped
  want: Failed
  object:
    apiVersion: ray.io/v1
    kind: RayJob
    metadata: {generation: 2}
    status: {jobDeploymentStatus: Complete, jobStatus: STOPPED}

- name: a schedule has no status
  want: Ready
  object:
    apiVersion: ray.io/v1
    kind: RayCronJob
    metadata: {generation: 2}

- name: a change has left the status as it was
  want: Ready
  object:
    apiVersion: ray.io/v1
    kind: RayCluster
    metadata: {generation: 2}
    status: {observedGeneration: 1, state: ready}

- name: a service lists no applications
  want: Ready
  object:
    apiVersion: ray.io/v1
    kind: RayService
    metadata: {generation: 2}
    status: {serviceStatus: Running}
