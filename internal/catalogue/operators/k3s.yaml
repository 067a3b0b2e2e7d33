# The status only names the Job that runs Helm.
- group: helm.cattle.io
  kind: HelmChart
  source: k3s-io/helm-controller pkg/controllers/chart/chart.go
  paused-when: metadata.annotations[?'helmcharts.helm.cattle.io/unmanaged'].hasValue()
  ready-when:
    - status.jobName != ''
    - conditions.Failed.status != 'True'
  fail-when: conditions.Failed.status == 'True' && conditions.Failed.reason != 'Job create failed' # That one is retried.
  message: condition=Failed
  also:
    resource: batch/v1/jobs
    name: status.jobName

- group: helm.cattle.io
  kind: HelmChartConfig
  source: k3s-io/helm-controller pkg/apis/helm.cattle.io/v1/types.go
  never-reports: true
