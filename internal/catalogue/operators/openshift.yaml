# One router is enough: a shard may turn down what another serves. With spec.subdomain, each router picks the host.
- group: route.openshift.io
  kind: Route
  source: [openshift/router pkg/router/controller/status.go, openshift/router pkg/cmd/infra/router/router.go]
  no-pods: true
  ready-when: >-
    status.ingress.exists(i, (!has(spec.host) || spec.host in ['', i.host]) &&
    i.conditions.exists(c, c.type == 'Admitted' && c.status == 'True'))
  fail-when: size(status.ingress) > 0 && status.ingress.all(i, i.conditions.exists(c, c.reason in ['ExtendedValidationFailed', 'InvalidHost']))
  stuck-when: size(status.ingress) > 0 && status.ingress.all(i, i.conditions.exists(c, c.type == 'Admitted' && c.status == 'False'))
  stuck-for: 30s # the route that holds the host may be on its way out
  message:
    - status.ingress.map(i, i.conditions.filter(c, c.type == 'Admitted' && c.status == 'False')).filter(l, size(l) > 0)[0][0]
    - "'no router has admitted ' + spec.?host.orValue('it')"

# With no trigger, nothing rolls out until someone asks. A test rollout ends with no pods.
- group: apps.openshift.io
  kind: DeploymentConfig
  source: openshift/openshift-controller-manager pkg/apps/deploymentconfig/deploymentconfig_controller.go
  ready-when:
    - >-
      conditions.Progressing.reason == 'NewReplicationControllerAvailable' ||
      status.latestVersion == 0 && status.observedGeneration > 0 && (!has(spec.triggers) || spec.triggers in [null, []])
    - status.updatedReplicas == spec.replicas || spec.test || status.latestVersion == 0
    - status.replicas == status.updatedReplicas
    - status.availableReplicas == status.replicas
  fail-when: conditions.Progressing.reason in ['ProgressDeadlineExceeded', 'RolloutCancelled']
  message:
    - "conditions.Progressing.reason != 'NewReplicationControllerAvailable' ? conditions.Progressing : dyn('')"
    - "status.latestVersion == 0 ? 'no rollout has begun; an image trigger may be waiting for its image' : ''"
