# The status is about the last change of the target that Flagger has seen. It looks once per analysis interval.
- group: flagger.app
  kind: Canary
  source:
    - fluxcd/flagger pkg/controller/scheduler.go
    - fluxcd/flagger pkg/canary/status.go
  ready-when: status.phase in ['Initialized', 'Succeeded']
  stuck-when: status.phase == 'Failed'
  stuck-for: 75s # Failed outlasts a fix of the target by up to one interval, a minute by default.
  message: conditions.Promoted

- group: flagger.app
  kind: [MetricTemplate, AlertProvider]
  source:
    - fluxcd/flagger pkg/apis/flagger/v1beta1/metric.go
    - fluxcd/flagger pkg/apis/flagger/v1beta1/alert.go
  never-reports: true
