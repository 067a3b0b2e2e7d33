# Each Gatekeeper pod reports for itself in byPod. Errors are retried, but bad Rego or a bad spec stays bad.
- group: [templates.gatekeeper.sh, expansion.gatekeeper.sh]
  kind: [ConstraintTemplate, ExpansionTemplate]
  source:
    - open-policy-agent/gatekeeper pkg/controller/constrainttemplate/constrainttemplate_controller.go
    - open-policy-agent/gatekeeper pkg/controller/constrainttemplatestatus/constrainttemplatestatus_controller.go
    - open-policy-agent/gatekeeper pkg/controller/expansion/expansion_controller.go
  current-when: status.byPod.all(p, p.observedGeneration >= metadata.generation)
  ready-when:
    - size(status.byPod) > 0
    - self.kind != 'ConstraintTemplate' || status.created == true
    - status.byPod.all(p, !has(p.errors))
  stuck-when: status.byPod.exists(p, has(p.errors))
  stuck-for: 30s
  message: status.byPod.filter(p, has(p.errors))[0].errors[0].message

- group: [constraints.gatekeeper.sh, mutations.gatekeeper.sh]
  kind: "*"
  source:
    - open-policy-agent/gatekeeper pkg/controller/constraint/constraint_controller.go
    - open-policy-agent/gatekeeper pkg/controller/mutators/core/status.go
  current-when: status.byPod.all(p, p.observedGeneration >= metadata.generation)
  ready-when:
    - size(status.byPod) > 0
    - status.byPod.all(p, p.?enforced.orValue(false) && !has(p.errors))
  stuck-when: status.byPod.exists(p, has(p.errors))
  stuck-for: 60s
  message: status.byPod.filter(p, has(p.errors))[0].errors[0].message

# Only recent releases report on a Config or a Provider, and on a Connection only with export turned on.
- group: [config.gatekeeper.sh, externaldata.gatekeeper.sh, connection.gatekeeper.sh, syncset.gatekeeper.sh]
  kind: [Config, Provider, Connection, SyncSet]
  source:
    - open-policy-agent/gatekeeper pkg/controller/config/config_controller.go
    - open-policy-agent/gatekeeper pkg/controller/externaldata/externaldata_controller.go
    - open-policy-agent/gatekeeper pkg/controller/export/export_connection_controller.go
  never-reports: true
