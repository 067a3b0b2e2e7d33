- name: valid
  want: Ready
  object:
    apiVersion: projectcontour.io/v1
    kind: HTTPProxy
    metadata: {generation: 2}
    status:
      currentStatus: valid
      conditions:
        - {type: Valid, status: "True", reason: Valid, observedGeneration: 2}

- name: the default status
  want: Progressing
  says: no Contour has looked at it
  object:
    apiVersion: projectcontour.io/v1
    kind: HTTPProxy
    metadata: {generation: 1}
    status:
      currentStatus: NotReconciled
      description: Waiting for controller

- name: its Service may still come
  want: Progressing
  says: shop/web
  object:
    apiVersion: projectcontour.io/v1
    kind: HTTPProxy
    metadata: {generation: 2}
    status:
      currentStatus: invalid
      conditions:
        - {type: Valid, status: "False", reason: ErrorPresent, observedGeneration: 2, errors: [{type: ServiceError, status: "True", reason: ServiceUnresolvedReference, message: 'service "shop/web" not found'}]}

- name: no root includes it yet
  want: Progressing
  says: delegation chain
  object:
    apiVersion: projectcontour.io/v1
    kind: HTTPProxy
    metadata: {generation: 2}
    status:
      currentStatus: orphaned
      conditions:
        - {type: Valid, status: "False", reason: ErrorPresent, observedGeneration: 2, errors: [{type: Orphaned, status: "True", reason: Orphaned, message: 'not part of a delegation chain'}]}

- name: a route is invalid
  want: Failed
  says: failed to parse
  object:
    apiVersion: projectcontour.io/v1
    kind: HTTPProxy
    metadata: {generation: 2}
    status:
      currentStatus: invalid
      conditions:
        - {type: Valid, status: "False", reason: ErrorPresent, observedGeneration: 2, errors: [{type: RouteError, status: "True", reason: TimeoutPolicyNotValid, message: 'route.timeoutPolicy failed to parse'}]}

- name: a route of the last spec was invalid
  want: Unobserved
  object:
    apiVersion: projectcontour.io/v1
    kind: HTTPProxy
    metadata: {generation: 2}
    status:
      currentStatus: invalid
      conditions:
        - {type: Valid, status: "False", reason: ErrorPresent, observedGeneration: 1, errors: [{type: RouteError, status: "True", reason: TimeoutPolicyNotValid, message: 'route.timeoutPolicy failed to parse'}]}

- name: a delegation has no status
  want: Ready
  object:
    apiVersion: projectcontour.io/v1
    kind: TLSCertificateDelegation

- name: valid in an old release
  want: Ready
  object:
    apiVersion: projectcontour.io/v1
    kind: HTTPProxy
    metadata: {generation: 2}
    status: {currentStatus: valid}

- name: invalid in an old release
  want: Progressing
  says: no such Secret
  object:
    apiVersion: projectcontour.io/v1
    kind: HTTPProxy
    metadata: {generation: 2}
    status: {currentStatus: invalid, description: no such Secret}
