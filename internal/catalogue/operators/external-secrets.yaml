# These sync once, so syncedResourceVersion does not follow later changes.
- group: external-secrets.io
  kind: ExternalSecret
  when: >-
    spec.?refreshPolicy.orValue('') == 'CreatedOnce' ||
    (spec.?refreshPolicy.orValue('') != 'OnChange' && spec.?refreshInterval.orValue('1h').matches('^[0hms]+$'))
  source: external-secrets/external-secrets pkg/controllers/externalsecret/externalsecret_controller.go
  ready-when: condition=Ready
  stuck-when: conditions.Ready.message.matches('target is immutable|target is owned by another|failed to take ownership')
  stuck-for: 30s

- group: external-secrets.io
  kind: [ExternalSecret, PushSecret]
  source:
    - external-secrets/external-secrets pkg/controllers/externalsecret/externalsecret_controller.go
    - external-secrets/external-secrets pkg/controllers/pushsecret/pushsecret_controller.go
  # Only a success moves syncedResourceVersion. An error is taken as current, so that it is shown.
  current-when: conditions.Ready.status == 'False' || status.syncedResourceVersion.startsWith(string(metadata.generation) + '-')
  ready-when: condition=Ready
  # Every other error is retried. The delay lets an error about the spec before clear.
  stuck-when: conditions.Ready.message.matches('target is immutable|target is owned by another|failed to take ownership')
  stuck-for: 30s

- group: external-secrets.io
  kind: [SecretStore, ClusterSecretStore]
  source: external-secrets/external-secrets pkg/controllers/secretstore/common.go
  ready-when: condition=Ready

# Ready says that each namespace has its ExternalSecret or PushSecret, not that those have synced.
- group: external-secrets.io
  kind: [ClusterExternalSecret, ClusterPushSecret]
  source:
    - external-secrets/external-secrets pkg/controllers/clusterexternalsecret/util.go
    - external-secrets/external-secrets pkg/controllers/clusterpushsecret/util.go
  ready-when: condition=Ready
  message: "status.failedNamespaces[0].namespace + ': ' + status.failedNamespaces[0].reason"

- group: generators.external-secrets.io
  kind: "*"
  source: external-secrets/external-secrets config/crds/bases
  never-reports: true
