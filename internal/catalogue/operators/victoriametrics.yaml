# The operator waits for the rollout before it says operational. Older releases name the field
# after the kind. It retries "failed" at least every two minutes, unless it cannot parse the spec.
- group: operator.victoriametrics.com
  kind: [VMAgent, VMAlert, VMAlertmanager, VMAnomaly, VMAuth, VMCluster, VMDistributed, VMSingle,
    VLAgent, VLCluster, VLDistributed, VLSingle, VLogs, VTCluster, VTSingle]
  source:
    - VictoriaMetrics/operator internal/controller/operator/controllers.go
    - VictoriaMetrics/operator internal/controller/operator/factory/reconcile/status.go
  ready-when: status.?updateStatus.or(status.?clusterStatus).or(status.?singleStatus).or(status.?status).orValue('') == 'operational'
  fail-when: status.updateStatus == 'failed' && status.reason.startsWith('parsing object error')
  message: [status.reason, "'it is ' + status.updateStatus"]

# These get a status only once a workload selects them. "ignored" means that none does any more.
# A rule fails only if it is invalid. The others also fail for a missing Secret, which may still come.
- group: operator.victoriametrics.com
  kind: [VMAlertmanagerConfig, VMAnomalyConfig, VMNodeScrape, VMPodScrape, VMProbe, VMRule,
    VMScrapeConfig, VMServiceScrape, VMStaticScrape, VMUser]
  source:
    - VictoriaMetrics/operator internal/controller/operator/factory/reconcile/status.go
    - VictoriaMetrics/operator internal/controller/operator/factory/vmalert/rules.go
  no-pods: true
  may-not-report: true
  ready-when: status.?updateStatus.or(status.?status).orValue('') != 'failed'
  fail-when: >-
    status.?updateStatus.or(status.?status).orValue('') == 'failed' &&
    (self.kind == 'VMRule' || status.reason.startsWith('parsing object error'))
  message: [status.reason, status.lastSyncError]
