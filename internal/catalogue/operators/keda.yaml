# Active=False only says that no trigger fires. Ready stays true while a fallback stands in for a failing trigger.
# The pods of a ScaledJob's Jobs say nothing of the ScaledJob.
- group: keda.sh
  kind: [ScaledObject, ScaledJob]
  source:
    - kedacore/keda controllers/keda/scaledobject_controller.go
    - kedacore/keda controllers/keda/scaledjob_controller.go
    - kedacore/keda pkg/scaling/executor/scale_scaledobjects.go
    - kedacore/keda pkg/fallback/fallback.go
  no-pods: true
  ready-when: [condition=Ready, conditions.Fallback.status != 'True']
  paused-when:
    - metadata.annotations['autoscaling.keda.sh/paused'] == 'true'
    - metadata.annotations['autoscaling.keda.sh/paused-replicas'] != ''

# Their status only lists their users, once they have some.
- group: keda.sh
  kind: [TriggerAuthentication, ClusterTriggerAuthentication]
  source: kedacore/keda config/crd/bases/keda.sh_triggerauthentications.yaml
  never-reports: true

- group: eventing.keda.sh
  kind: [CloudEventSource, ClusterCloudEventSource]
  source: kedacore/keda pkg/eventemitter/eventemitter.go
  no-pods: true
  ready-when: condition=Active
