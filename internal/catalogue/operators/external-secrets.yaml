# These sync once, so syncedResourceVersion does not follow later changes.
- group: external-secrets.io
  kind: ExternalSecret
  when: >-
    spec.?refreshPolicy.orValue('') == 'CreatedOnce' ||
    (spec.?refreshPolicy.orValue('') != 'OnChange' && spec.?refreshInterval.orValue('1h').matches('^[0hms]+$'))
  source: external-secrets/external-secrets pkg/controllers/externalsecret/externalsecret_controller.go
  no-pods: true
  ready-when: condition=Ready
  # Every other error is retried.
  fail-when: &final conditions.Ready.message.matches('target is immutable|target is owned by another|failed to take ownership')

- group: external-secrets.io
  kind: [ExternalSecret, PushSecret]
  source:
    - external-secrets/external-secrets pkg/controllers/externalsecret/externalsecret_controller.go
    - external-secrets/external-secrets pkg/controllers/pushsecret/pushsecret_controller.go
  no-pods: true
  # Only a success moves syncedResourceVersion. An error names no generation, so then the test says nothing.
  current-when: >-
    status.syncedResourceVersion.startsWith(string(metadata.generation) + '-') ||
    conditions.Ready.status == 'False' && conditions.Ready.observedGeneration == metadata.generation
  ready-when: condition=Ready
  fail-when: *final

- group: external-secrets.io
  kind: [SecretStore, ClusterSecretStore]
  source: external-secrets/external-secrets pkg/controllers/secretstore/common.go
  no-pods: true
  ready-when: condition=Ready

# Ready says that each namespace has its ExternalSecret or PushSecret, not that those have synced.
- group: external-secrets.io
  kind: [ClusterExternalSecret, ClusterPushSecret]
  source:
    - external-secrets/external-secrets pkg/controllers/clusterexternalsecret/util.go
    - external-secrets/external-secrets pkg/controllers/clusterpushsecret/util.go
  no-pods: true
  ready-when: condition=Ready
  message: "status.failedNamespaces[0].namespace + ': ' + status.failedNamespaces[0].reason"

- group: generators.external-secrets.io
  kind: "*"
  source: external-secrets/external-secrets config/crds/bases
  never-reports: true
