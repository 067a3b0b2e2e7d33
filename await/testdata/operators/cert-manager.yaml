- name: issued
  want: Ready
  object:
    apiVersion: cert-manager.io/v1
    kind: Certificate
    metadata: {generation: 1}
    status:
      revision: 1
      conditions:
        - {type: Ready, status: "True", reason: Ready, observedGeneration: 1}

- name: issued, with server-side apply
  want: Ready
  object:
    apiVersion: cert-manager.io/v1
    kind: Certificate
    metadata: {generation: 1}
    status:
      revision: 1
      conditions:
        - {type: Ready, status: "True", reason: Ready, observedGeneration: 1}
        - {type: Issuing, status: "False", reason: Issued, observedGeneration: 1}

- name: being issued
  want: Progressing
  says: no Secret yet
  object:
    apiVersion: cert-manager.io/v1
    kind: Certificate
    metadata: {generation: 1}
    status:
      conditions:
        - {type: Ready, status: "False", reason: DoesNotExist, observedGeneration: 1, message: "no Secret yet"}
        - {type: Issuing, status: "True", reason: DoesNotExist, observedGeneration: 1, message: "no Secret yet"}

- name: only a temporary certificate
  want: Progressing
  object:
    apiVersion: cert-manager.io/v1
    kind: Certificate
    metadata: {generation: 1}
    status:
      conditions:
        - {type: Ready, status: "True", reason: Ready, observedGeneration: 1}
        - {type: Issuing, status: "True", reason: DoesNotExist, observedGeneration: 1, message: "no Secret yet"}

- name: a routine renewal
  want: Ready
  object:
    apiVersion: cert-manager.io/v1
    kind: Certificate
    metadata: {generation: 1}
    status:
      revision: 1
      conditions:
        - {type: Ready, status: "True", reason: Ready, observedGeneration: 1}
        - {type: Issuing, status: "True", reason: Renewing, observedGeneration: 1}

- name: ready for the spec before
  want: Unobserved
  object:
    apiVersion: cert-manager.io/v1
    kind: Certificate
    metadata: {generation: 2}
    status:
      revision: 1
      conditions:
        - {type: Ready, status: "True", reason: Ready, observedGeneration: 1}

- name: the order has failed
  want: Failed
  says: the order is invalid
  object:
    apiVersion: cert-manager.io/v1
    kind: Certificate
    metadata: {generation: 1}
    status:
      lastFailureTime: "2026-01-01T00:00:00Z"
      conditions:
        - {type: Ready, status: "False", reason: DoesNotExist, observedGeneration: 1}
        - {type: Issuing, status: "False", reason: Failed, observedGeneration: 1, message: "the order is invalid"}

- name: the order has failed behind a temporary certificate
  want: Failed
  says: the order is invalid
  object:
    apiVersion: cert-manager.io/v1
    kind: Certificate
    metadata: {generation: 1}
    status:
      lastFailureTime: "2026-01-01T00:00:00Z"
      conditions:
        - {type: Ready, status: "True", reason: Ready, observedGeneration: 1}
        - {type: Issuing, status: "False", reason: Failed, observedGeneration: 1, message: "the order is invalid"}

- name: the failure is of the spec before
  want: Progressing
  object:
    apiVersion: cert-manager.io/v1
    kind: Certificate
    metadata: {generation: 2}
    status:
      lastFailureTime: "2026-01-01T00:00:00Z"
      conditions:
        - {type: Ready, status: "False", reason: DoesNotExist, observedGeneration: 2}
        - {type: Issuing, status: "False", reason: Failed, observedGeneration: 1, message: "the order is invalid"}

- name: a renewal has failed and the certificate is still good
  want: Ready
  object:
    apiVersion: cert-manager.io/v1
    kind: Certificate
    metadata: {generation: 1}
    status:
      revision: 3
      lastFailureTime: "2026-01-01T00:00:00Z"
      conditions:
        - {type: Ready, status: "True", reason: Ready, observedGeneration: 1}
        - {type: Issuing, status: "False", reason: Failed, observedGeneration: 1}

- name: issued, in the old group
  want: Ready
  object:
    apiVersion: certmanager.k8s.io/v1alpha1
    kind: Certificate
    metadata: {generation: 1}
    status:
      conditions:
        - {type: Ready, status: "True", reason: Ready}

- name: signed
  want: Ready
  object:
    apiVersion: cert-manager.io/v1
    kind: CertificateRequest
    metadata: {generation: 1}
    status:
      conditions:
        - {type: Approved, status: "True"}
        - {type: Ready, status: "True", reason: Issued}

- name: its issuer is missing
  want: Progressing
  says: no such issuer
  object:
    apiVersion: cert-manager.io/v1
    kind: CertificateRequest
    metadata: {generation: 1}
    status:
      conditions:
        - {type: Approved, status: "True"}
        - {type: Ready, status: "False", reason: Pending, message: "no such issuer"}

- name: denied
  want: Failed
  says: no policy allows it
  object:
    apiVersion: cert-manager.io/v1
    kind: CertificateRequest
    metadata: {generation: 1}
    status:
      conditions:
        - {type: Denied, status: "True", reason: Policy, message: "no policy allows it"}
        - {type: Ready, status: "False", reason: Denied, message: "denied"}

- name: signing has failed
  want: Failed
  says: bad key
  object:
    apiVersion: cert-manager.io/v1
    kind: CertificateRequest
    metadata: {generation: 1}
    status:
      conditions:
        - {type: Approved, status: "True"}
        - {type: Ready, status: "False", reason: Failed, message: "bad key"}

- name: set up
  want: Ready
  object:
    apiVersion: cert-manager.io/v1
    kind: ClusterIssuer
    metadata: {generation: 1}
    status:
      conditions:
        - {type: Ready, status: "True", reason: IsReady, observedGeneration: 1}

- name: its Secret is yet to come
  want: Progressing
  says: not found
  object:
    apiVersion: cert-manager.io/v1
    kind: ClusterIssuer
    metadata: {generation: 1}
    status:
      conditions:
        - {type: Ready, status: "False", reason: ErrGetKeyPair, observedGeneration: 1, message: "secret ca not found"}

- name: the ACME server refuses the account
  want: Failed
  says: invalidContact
  object:
    apiVersion: cert-manager.io/v1
    kind: ClusterIssuer
    metadata: {generation: 1}
    status:
      conditions:
        - {type: Ready, status: "False", reason: ErrRegisterACMEAccount, observedGeneration: 1, message: "400 urn:ietf:params:acme:error:invalidContact: forbidden domain"}

- name: valid
  want: Ready
  object:
    apiVersion: acme.cert-manager.io/v1
    kind: Order
    metadata: {generation: 1}
    status: {state: valid, certificate: Y2VydA==}

- name: valid but not fetched
  want: Progressing
  object:
    apiVersion: acme.cert-manager.io/v1
    kind: Order
    metadata: {generation: 1}
    status: {state: valid}

- name: ready means ready to be finalized
  want: Progressing
  object:
    apiVersion: acme.cert-manager.io/v1
    kind: Order
    metadata: {generation: 1}
    status: {state: ready}

- name: errored
  want: Failed
  says: rate limited
  object:
    apiVersion: acme.cert-manager.io/v1
    kind: Order
    metadata: {generation: 1}
    status: {state: errored, reason: rate limited}

- name: solved
  want: Ready
  object:
    apiVersion: acme.cert-manager.io/v1
    kind: Challenge
    metadata: {generation: 1}
    status: {state: valid}

- name: the self check does not pass yet
  want: Progressing
  says: wrong status code
  object:
    apiVersion: acme.cert-manager.io/v1
    kind: Challenge
    metadata: {generation: 1}
    status: {state: pending, presented: true, reason: wrong status code 404}

- name: the server URL is bad
  want: Failed
  object:
    apiVersion: cert-manager.io/v1
    kind: Issuer
    metadata: {generation: 2}
    status: {conditions: [{type: Ready, status: "False", reason: InvalidURL}]}

- name: the certificate's issuer is missing
  want: Progressing
  says: Referenced "Issuer" not found
  object:
    apiVersion: cert-manager.io/v1
    kind: Certificate
    status:
      conditions:
        - {type: Ready, status: "False", reason: DoesNotExist}
        - {type: Issuing, status: "True", reason: DoesNotExist}
  other:
    apiVersion: cert-manager.io/v1
    kind: CertificateRequest
    metadata: {name: example-1}
    status:
      conditions: [{type: Ready, status: "False", reason: Pending, message: Referenced "Issuer" not found}]
