- group: bitnami.com
  kind: SealedSecret
  source: bitnami-labs/sealed-secrets pkg/controller/controller.go
  no-pods: true
  ready-when: condition=Synced
  # It gives up after five quick retries.
  stuck-when: condition=Synced=False
  stuck-for: 5s
