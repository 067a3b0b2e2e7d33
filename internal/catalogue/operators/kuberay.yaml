# The state stays ready once it is, so the counts tell whether a change of scale is done.
# Older releases count only running workers. The state failed, which they also have, is retried.
# The operator writes observedGeneration only along with another change of the status.
- group: ray.io
  kind: RayCluster
  source:
    - ray-project/kuberay ray-operator/controllers/ray/raycluster_controller.go
    - ray-project/kuberay ray-operator/controllers/ray/utils/consistency.go
  ignore-generation: true
  ready-when:
    - status.state == 'ready'
    - conditions.HeadPodReady.status != 'False'
    - conditions.ReplicaFailure.status != 'True'
    - status.?availableWorkerReplicas.orValue(0) >= status.?desiredWorkerReplicas.orValue(0)
    - "!has(status.conditions) && !has(status.readyWorkerReplicas) || status.?readyWorkerReplicas.orValue(0) >= status.?desiredWorkerReplicas.orValue(0)"
    - status.?availableWorkerReplicas.orValue(0) <= status.?desiredWorkerReplicas.orValue(0) || spec.enableInTreeAutoscaling
  message:
    - conditions.ReplicaFailure.message
    - condition=HeadPodReady=False
    - status.reason

# Ready and Running hold while the old cluster or the old applications still serve.
- group: ray.io
  kind: RayService
  source: ray-project/kuberay ray-operator/controllers/ray/rayservice_controller.go
  ready-when:
    - status.serviceStatus == 'Running' || conditions.Ready.status == 'True'
    - conditions.UpgradeInProgress.status != 'True'
    - status.?pendingServiceStatus.?rayClusterName.orValue('') == ''
    - "[status.?activeServiceStatus.?applicationStatuses.orValue({})].all(apps, apps.all(a, apps[a].status == 'RUNNING'))"
  fail-when: conditions.Ready.reason in ['ValidationFailed', 'InitializingTimeout']
  stuck-when: >-
    [status.?pendingServiceStatus.?rayClusterName.hasValue() ? status.pendingServiceStatus : status.activeServiceStatus].exists(s,
    s.applicationStatuses.exists(a, s.applicationStatuses[a].status == 'DEPLOY_FAILED'))
  # The pass that submits a new Serve config still reports the applications of the old one.
  stuck-for: 30s
  ready-after: 10s
  message:
    - "conditions.Ready.reason in ['ValidationFailed', 'InitializingTimeout'] ? conditions.Ready.message : ''"
    - status.pendingServiceStatus.applicationStatuses.map(a, status.pendingServiceStatus.applicationStatuses[a].?message.orValue('')).filter(m, m != '')[0]
    - status.activeServiceStatus.applicationStatuses.map(a, status.activeServiceStatus.applicationStatuses[a].?message.orValue('')).filter(m, m != '')[0]
    - "has(status.pendingServiceStatus.rayClusterName) ? 'the new cluster ' + status.pendingServiceStatus.rayClusterName + ' does not serve yet' : ''"
    - status.activeServiceStatus.applicationStatuses.map(a, 'application ' + a + ' is ' + status.activeServiceStatus.applicationStatuses[a].status).filter(m, !m.endsWith(' RUNNING'))[0]

# A job with retries left goes to Retrying. Older releases have neither retries nor the state Failed.
- group: ray.io
  kind: RayJob
  source: ray-project/kuberay ray-operator/controllers/ray/rayjob_controller.go
  runs-once: true
  ready-when: status.jobStatus == 'SUCCEEDED'
  fail-when:
    - status.jobDeploymentStatus in ['Failed', 'ValidationFailed']
    - status.jobStatus == 'FAILED' && spec.?backoffLimit.orValue(0) == 0
    - status.jobStatus == 'STOPPED' && status.jobDeploymentStatus == 'Complete'
  message: status.message

# It has no status until its first run.
- group: ray.io
  kind: RayCronJob
  source: ray-project/kuberay ray-operator/controllers/ray/raycronjob_controller.go
  never-reports: true
