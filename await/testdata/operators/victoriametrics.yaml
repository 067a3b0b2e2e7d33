- name: operational
  want: Ready
  object:
    apiVersion: operator.victoriametrics.com/v1beta1
    kind: VMAgent
    metadata: {generation: 2}
    status: {observedGeneration: 2, updateStatus: operational}

- name: operational in an older release
  want: Ready
  object:
    apiVersion: operator.victoriametrics.com/v1beta1
    kind: VMCluster
    metadata: {generation: 2}
    status: {clusterStatus: operational}

- name: expanding
  want: Progressing
  says: expanding
  object:
    apiVersion: operator.victoriametrics.com/v1beta1
    kind: VMCluster
    metadata: {generation: 2}
    status: {observedGeneration: 2, updateStatus: expanding}

- name: an error is retried
  want: Progressing
  says: no such secret
  object:
    apiVersion: operator.victoriametrics.com/v1beta1
    kind: VMSingle
    metadata: {generation: 2}
    status: {observedGeneration: 2, updateStatus: failed, reason: no such secret}

- name: the spec cannot be parsed
  want: Failed
  says: parsing
  object:
    apiVersion: operator.victoriametrics.com/v1beta1
    kind: VMAlert
    metadata: {generation: 2}
    status: {observedGeneration: 2, updateStatus: failed, reason: "parsing object error for object controller=vmalert"}

- name: about an older spec
  want: Unobserved
  object:
    apiVersion: operator.victoriametrics.com/v1beta1
    kind: VMAuth
    metadata: {generation: 2}
    status: {observedGeneration: 1, updateStatus: operational}

- name: a rule that nothing selects has no status
  want: Ready
  object:
    apiVersion: operator.victoriametrics.com/v1beta1
    kind: VMRule
    metadata: {generation: 2}

- name: the field of an older release is left over
  want: Progressing
  object:
    apiVersion: operator.victoriametrics.com/v1beta1
    kind: VMCluster
    metadata: {generation: 2}
    status: {observedGeneration: 2, updateStatus: expanding, clusterStatus: operational}

- name: a rule is applied
  want: Ready
  object:
    apiVersion: operator.victoriametrics.com/v1beta1
    kind: VMRule
    metadata: {generation: 2}
    status: {observedGeneration: 2, updateStatus: operational}

- name: a rule is invalid
  want: Failed
  says: "invalid expression"
  object:
    apiVersion: operator.victoriametrics.com/v1beta1
    kind: VMRule
    metadata: {generation: 2}
    status: {observedGeneration: 2, updateStatus: failed, reason: invalid expression}

- name: a scrape lacks its Secret in an older release
  want: Progressing
  says: "no such secret"
  object:
    apiVersion: operator.victoriametrics.com/v1beta1
    kind: VMServiceScrape
    metadata: {generation: 2}
    status: {status: failed, lastSyncError: no such secret}
