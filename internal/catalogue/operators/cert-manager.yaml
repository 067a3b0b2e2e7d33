- group: [cert-manager.io, certmanager.k8s.io]
  kind: Certificate
  source:
    - cert-manager/cert-manager pkg/controller/certificates/readiness/readiness_controller.go
    - cert-manager/cert-manager pkg/controller/certificates/issuing/issuing_controller.go
    - cert-manager/cert-manager pkg/controller/certificates/trigger/trigger_controller.go
  no-pods: true
  # A temporary certificate is Ready while the real one is being issued. A routine renewal holds nothing up.
  ready-when:
    - condition=Ready
    - "!status.conditions.exists(c, c.type == 'Issuing' && c.status == 'True' && c.?reason.orValue('') != 'Renewing')"
  # The next try is an hour later. A failed renewal does not count while the issued certificate is good.
  fail-when: >-
    conditions.Issuing.status == 'False' && has(status.lastFailureTime) &&
    (conditions.Ready.status != 'True' || !has(status.revision))
  message: "conditions.Issuing.reason != 'Issued' ? conditions.Issuing : dyn('')"
  # The request says why an issuance takes long, as when the issuer is missing. Old releases give it a random name.
  also:
    resource: cert-manager.io/v1/certificaterequests
    if-present: true
    name: >-
      conditions.Issuing.status == 'True' && conditions.Issuing.reason != 'Renewing' ?
      metadata.name + '-' + string(status.?revision.orValue(0) + 1) : ''
    ready-when: condition=Ready

- group: [cert-manager.io, certmanager.k8s.io]
  kind: CertificateRequest
  source:
    - cert-manager/cert-manager pkg/controller/certificaterequests/sync.go
    - cert-manager/cert-manager pkg/controller/certificaterequests/util/reporter.go
  no-pods: true
  ready-when: condition=Ready
  fail-when:
    - condition=Denied
    - condition=InvalidRequest
    - conditions.Ready.reason in ['Failed', 'Denied']
  message: [conditions.Denied, conditions.InvalidRequest, conditions.Ready]
  runs-once: true

- group: [cert-manager.io, certmanager.k8s.io]
  kind: [Issuer, ClusterIssuer]
  source:
    - cert-manager/cert-manager pkg/controller/issuers/sync.go
    - cert-manager/cert-manager pkg/issuer/acme/setup.go
  no-pods: true
  ready-when: condition=Ready
  fail-when: conditions.Ready.reason in ['InvalidConfig', 'InvalidURL']
  # An account that the ACME server refuses is tried again only if a Secret changes.
  stuck-when: conditions.Ready.message.matches('40[0-3] urn:ietf:params:acme:error:')
  stuck-for: 30s
  message: conditions.Ready

- group: [acme.cert-manager.io, certmanager.k8s.io]
  kind: [Order, Challenge]
  source:
    - cert-manager/cert-manager pkg/controller/acmeorders/sync.go
    - cert-manager/cert-manager pkg/controller/acmechallenges/sync.go
  ready-when:
    - status.state == 'valid'
    - self.kind == 'Challenge' || has(status.certificate)
  fail-when: status.state in ['invalid', 'expired', 'errored']
  message: status.reason
  runs-once: true
