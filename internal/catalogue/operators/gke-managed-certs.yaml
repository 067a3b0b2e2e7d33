- group: networking.gke.io
  kind: ManagedCertificate
  source:
    - GoogleCloudPlatform/gke-managed-certs pkg/controller/certificates/certificates.go
    - GoogleCloudPlatform/gke-managed-certs pkg/config/config.go
  no-pods: true
  # The status lists the domains of the certificate that it is about.
  current-when:
    - spec.domains.all(d, status.domainStatus.exists(s, s.domain == d))
    - status.domainStatus.all(s, s.domain in spec.domains)
  ready-when: status.certificateStatus == 'Active'
  fail-when: status.certificateStatus == 'ProvisioningFailedPermanently'
  message: "status.domainStatus.filter(s, s.status.startsWith('Failed')).map(s, status.certificateStatus + ': ' + s.domain + ' is ' + s.status)[0]"
