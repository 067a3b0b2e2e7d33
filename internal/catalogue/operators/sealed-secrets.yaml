- group: bitnami.com
  kind: SealedSecret
  source: bitnami-labs/sealed-secrets pkg/controller/controller.go
  ready-when: condition=Synced
  # It gives up after five quick retries.
  fail-when: condition=Synced=False
  fail-after: 5s
