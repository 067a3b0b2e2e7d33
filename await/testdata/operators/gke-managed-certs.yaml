- name: active
  want: Ready
  object:
    apiVersion: networking.gke.io/v1
    kind: ManagedCertificate
    metadata: {generation: 4}
    spec: {domains: [a.example]}
    status: {certificateStatus: Active, domainStatus: [{domain: a.example, status: Active}]}

- name: active without the new domain
  want: Unobserved
  object:
    apiVersion: networking.gke.io/v1
    kind: ManagedCertificate
    metadata: {generation: 5}
    spec: {domains: [a.example, b.example]}
    status: {certificateStatus: Active, domainStatus: [{domain: a.example, status: Active}]}

- name: DNS does not point here yet
  want: Progressing
  says: a.example is FailedNotVisible
  object:
    apiVersion: networking.gke.io/v1
    kind: ManagedCertificate
    metadata: {generation: 1}
    spec: {domains: [a.example]}
    status: {certificateStatus: Provisioning, domainStatus: [{domain: a.example, status: FailedNotVisible}]}

- name: given up
  want: Failed
  says: FailedCaaForbidden
  object:
    apiVersion: networking.gke.io/v1
    kind: ManagedCertificate
    metadata: {generation: 1}
    spec: {domains: [a.example]}
    status: {certificateStatus: ProvisioningFailedPermanently, domainStatus: [{domain: a.example, status: FailedCaaForbidden}]}
