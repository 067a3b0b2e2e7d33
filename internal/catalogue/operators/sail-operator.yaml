# An Istio copies the conditions of its revision, even before the revision has seen the change.
- group: sailoperator.io
  kind: Istio
  when: self.apiVersion == 'sailoperator.io/v1'
  source: [istio-ecosystem/sail-operator controllers/istio/istio_controller.go, istio-ecosystem/sail-operator pkg/reconciler/reconciler.go]
  ready-when: [condition=Reconciled, condition=Ready, conditions.DependenciesHealthy.status != 'False']
  # It does not retry what is invalid. An error of the revision has a prefix, and may be about the last spec. The namespace may still come.
  fail-when: "conditions.Reconciled.message.startsWith('validation error: ')"
  stuck-when: "conditions.Reconciled.message.contains('validation error: ') && !conditions.Reconciled.message.contains('error: namespace \"')"
  stuck-for: 15s
  message:
    - condition=Reconciled=False
    - condition=DependenciesHealthy=False
  also:
    resource: sailoperator.io/v1/istiorevisions
    name: status.activeRevisionName
    ready-when: [status.observedGeneration == metadata.generation, condition=Reconciled, condition=Ready]

- group: sailoperator.io
  kind: [Istio, IstioRevision, IstioCNI, ZTunnel]
  source:
    - istio-ecosystem/sail-operator controllers/istiorevision/istiorevision_controller.go
    - istio-ecosystem/sail-operator controllers/istiocni/istiocni_controller.go
    - istio-ecosystem/sail-operator pkg/reconciler/reconciler.go
  ready-when: [condition=Reconciled, condition=Ready, conditions.DependenciesHealthy.status != 'False']
  fail-when: "conditions.Reconciled.message.contains('validation error: ') && !conditions.Reconciled.message.contains('error: namespace \"')"
  message:
    - condition=Reconciled=False
    - condition=DependenciesHealthy=False

# Its state is Healthy only once a workload uses it.
- group: sailoperator.io
  kind: IstioRevisionTag
  source: istio-ecosystem/sail-operator controllers/istiorevisiontag/istiorevisiontag_controller.go
  no-pods: true
  ready-when: condition=Reconciled
