# The operator waits for the rollout before it says operational. Older releases name the field
# after the kind. It retries "failed" at least every two minutes, unless it cannot parse the spec.
- group: operator.victoriametrics.com
  kind: [VMAgent, VMAlert, VMAlertmanager, VMAnomaly, VMAuth, VMCluster, VMDistributed, VMSingle,
    VLAgent, VLCluster, VLDistributed, VLSingle, VLogs, VTCluster, VTSingle]
  source:
    - VictoriaMetrics/operator internal/controller/operator/controllers.go
    - VictoriaMetrics/operator internal/controller/operator/factory/reconcile/status.go
  ready-when: >-
    status.updateStatus == 'operational' || status.clusterStatus == 'operational' ||
    status.singleStatus == 'operational' || status.status == 'operational'
  fail-when: status.updateStatus == 'failed' && status.reason.startsWith('parsing object error')
  message: [status.reason, "'it is ' + status.updateStatus"]

# These get a status only once a workload selects them.
- group: operator.victoriametrics.com
  kind: [VMAlertmanagerConfig, VMAnomalyConfig, VMNodeScrape, VMPodScrape, VMProbe, VMRule,
    VMScrapeConfig, VMServiceScrape, VMStaticScrape, VMUser]
  source: VictoriaMetrics/operator internal/controller/operator/factory/reconcile/status.go
  never-reports: true
