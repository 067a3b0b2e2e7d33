- name: loaded by every pod
  want: Ready
  object:
    apiVersion: templates.gatekeeper.sh/v1
    kind: ConstraintTemplate
    metadata: {generation: 1}
    status: {created: true, byPod: [{id: a, observedGeneration: 1}, {id: b, observedGeneration: 1}]}

- name: one pod is behind
  want: Unobserved
  object:
    apiVersion: templates.gatekeeper.sh/v1
    kind: ConstraintTemplate
    metadata: {generation: 2}
    status: {created: true, byPod: [{id: a, observedGeneration: 2}, {id: b, observedGeneration: 1}]}

- name: no pod has reported
  want: Progressing
  object:
    apiVersion: templates.gatekeeper.sh/v1
    kind: ConstraintTemplate
    metadata: {generation: 1}
    status: {created: false, byPod: []}

- name: an update has bad Rego, and created stays true
  want: Failed
  says: rego_parse_error
  object:
    apiVersion: templates.gatekeeper.sh/v1
    kind: ConstraintTemplate
    metadata: {generation: 2}
    status: {created: true, byPod: [{id: a, observedGeneration: 2, errors: [{code: ingest_error, message: rego_parse_error}]}]}

- name: an expansion is loaded
  want: Ready
  object:
    apiVersion: expansion.gatekeeper.sh/v1beta1
    kind: ExpansionTemplate
    metadata: {generation: 1}
    status: {byPod: [{id: a, observedGeneration: 1}]}

- name: enforced, with violations
  want: Ready
  object:
    apiVersion: constraints.gatekeeper.sh/v1beta1
    kind: K8sRequiredLabels
    metadata: {generation: 1}
    status: {totalViolations: 3, byPod: [{id: a, observedGeneration: 1, enforced: true}]}

- name: enforced as it was before
  want: Unobserved
  object:
    apiVersion: constraints.gatekeeper.sh/v1beta1
    kind: K8sRequiredLabels
    metadata: {generation: 2}
    status: {byPod: [{id: a, observedGeneration: 1, enforced: true}]}

- name: only audited so far
  want: Progressing
  object:
    apiVersion: constraints.gatekeeper.sh/v1beta1
    kind: K8sRequiredLabels
    metadata: {generation: 1}
    status: {totalViolations: 0}

- name: a bad location
  want: Failed
  says: invalid location
  object:
    apiVersion: mutations.gatekeeper.sh/v1
    kind: Assign
    metadata: {generation: 1}
    status: {byPod: [{id: a, observedGeneration: 1, errors: [{message: invalid location}]}]}

- name: settings
  want: Ready
  object:
    apiVersion: config.gatekeeper.sh/v1alpha1
    kind: Config
    metadata: {generation: 1}

- name: settings are loaded
  want: Ready
  object:
    apiVersion: config.gatekeeper.sh/v1alpha1
    kind: Config
    metadata: {generation: 2}
    status: {byPod: [{id: a, observedGeneration: 2}]}

- name: settings are refused
  want: Failed
  says: no such kind
  object:
    apiVersion: config.gatekeeper.sh/v1alpha1
    kind: Config
    metadata: {generation: 2}
    status: {byPod: [{id: a, observedGeneration: 2, errors: [{message: no such kind}]}]}

- name: a set of kinds
  want: Ready
  object:
    apiVersion: syncset.gatekeeper.sh/v1alpha1
    kind: SyncSet
    metadata: {generation: 2}
