- name: a virtual service has no status
  want: Ready
  object:
    apiVersion: networking.istio.io/v1
    kind: VirtualService

- name: the operator is told to ignore it
  want: Ready
  object:
    apiVersion: install.istio.io/v1alpha1
    kind: IstioOperator
    metadata: {annotations: {install.istio.io/ignoreReconcile: "true"}}

- name: installed
  want: Ready
  object:
    apiVersion: install.istio.io/v1alpha1
    kind: IstioOperator
    metadata: {generation: 2}
    status:
      status: HEALTHY

- name: reconciling
  want: Progressing
  object:
    apiVersion: install.istio.io/v1alpha1
    kind: IstioOperator
    metadata: {generation: 2}
    status:
      status: RECONCILING
      componentStatus: {Pilot: {status: RECONCILING}}

- name: a component has an error
  want: Progressing
  says: failed to wait for resource
  object:
    apiVersion: install.istio.io/v1alpha1
    kind: IstioOperator
    metadata: {generation: 2}
    status:
      status: ERROR
      componentStatus: {Base: {status: HEALTHY}, Pilot: {status: ERROR, error: failed to wait for resource}}
