- group: k8s.keycloak.org
  kind: Keycloak
  source:
    - keycloak/keycloak operator/src/main/java/org/keycloak/operator/controllers/KeycloakController.java
    - keycloak/keycloak operator/src/main/java/org/keycloak/operator/crds/v2alpha1/deployment/KeycloakStatusAggregator.java
  ready-when:
    - condition=Ready
    - conditions.HasErrors.status != 'True'
    - conditions.RollingUpdate.status != 'True'
  paused-when: metadata.annotations['operator.keycloak.org/pause'] == 'true'
  message:
    - "conditions.HasErrors.status == 'True' ? conditions.HasErrors.message : ''"
    - conditions.RollingUpdate.message
  # The first status for a new spec describes the StatefulSet as it was before the change.
  also:
    resource: apps/v1/statefulsets
    if-present: true
    name: metadata.name

- group: k8s.keycloak.org
  kind: KeycloakRealmImport
  source: keycloak/keycloak operator/src/main/java/org/keycloak/operator/controllers/KeycloakRealmImportController.java
  ready-when: condition=Done
  # It says so after the first failed pod, while the Job still retries. Other errors wait for the server.
  stuck-when: conditions.HasErrors.message.contains('Import Job failed')
  message: [conditions.HasErrors.message, conditions.Started.message]

- group: k8s.keycloak.org
  kind: [KeycloakOIDCClient, KeycloakSAMLClient]
  source: keycloak/keycloak operator/src/main/java/org/keycloak/operator/controllers/KeycloakClientBaseController.java
  no-pods: true
  ready-when: condition=HasErrors=False
