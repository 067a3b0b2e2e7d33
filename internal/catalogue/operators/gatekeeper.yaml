# Each Gatekeeper pod reports for itself in byPod. Bad Rego or a bad spec stays bad. A failed write may heal.
- group: [templates.gatekeeper.sh, expansion.gatekeeper.sh]
  kind: [ConstraintTemplate, ExpansionTemplate]
  source:
    - open-policy-agent/gatekeeper pkg/controller/constrainttemplate/constrainttemplate_controller.go
    - open-policy-agent/gatekeeper pkg/controller/constrainttemplatestatus/constrainttemplatestatus_controller.go
    - open-policy-agent/gatekeeper pkg/controller/expansion/expansion_controller.go
  no-pods: true
  current-when: status.byPod.all(p, p.observedGeneration >= metadata.generation)
  ready-when:
    - "self.kind == 'ConstraintTemplate' ? status.created == true : size(status.byPod) > 0"
    - status.?byPod.orValue([]).all(p, !has(p.errors))
  fail-when: status.byPod.exists(p, p.errors.exists(e, !(e.?code.orValue('') in ['create_error', 'update_error'])))
  stuck-when: status.byPod.exists(p, has(p.errors))
  stuck-for: 30s
  message: status.byPod.filter(p, has(p.errors))[0].errors[0].message

- group: [constraints.gatekeeper.sh, mutations.gatekeeper.sh]
  kind: "*"
  source:
    - open-policy-agent/gatekeeper pkg/controller/constraint/constraint_controller.go
    - open-policy-agent/gatekeeper pkg/controller/mutators/core/status.go
  no-pods: true
  current-when: status.byPod.all(p, p.observedGeneration >= metadata.generation)
  ready-when:
    - size(status.byPod) > 0
    - status.byPod.all(p, p.?enforced.orValue(false) && !has(p.errors))
  stuck-when: status.byPod.exists(p, has(p.errors))
  stuck-for: 30s # A template may still be loading, or a conflicting mutator on its way out.
  message: status.byPod.filter(p, has(p.errors))[0].errors[0].message

# Only recent releases report on a Config or a Provider, and on a Connection only with export turned on.
- group: [config.gatekeeper.sh, externaldata.gatekeeper.sh, connection.gatekeeper.sh]
  kind: [Config, Provider, Connection]
  source:
    - open-policy-agent/gatekeeper pkg/controller/config/config_controller.go
    - open-policy-agent/gatekeeper pkg/controller/externaldata/externaldata_controller.go
    - open-policy-agent/gatekeeper pkg/controller/export/export_connection_controller.go
  no-pods: true
  may-not-report: true
  current-when: status.byPod.all(p, p.observedGeneration >= metadata.generation)
  ready-when: status.byPod.all(p, !has(p.errors) && !has(p.connectionErrors))
  stuck-when: status.byPod.exists(p, has(p.errors))
  stuck-for: 30s
  message:
    - status.byPod.filter(p, has(p.errors))[0].errors[0].message
    - status.byPod.filter(p, has(p.connectionErrors))[0].connectionErrors[0].message

- group: syncset.gatekeeper.sh
  kind: SyncSet
  source: open-policy-agent/gatekeeper apis/syncset/v1alpha1/syncset_types.go
  never-reports: true
