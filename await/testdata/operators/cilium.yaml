- name: a changed pool is counted
  want: Ready
  object:
    apiVersion: cilium.io/v2
    kind: CiliumLoadBalancerIPPool
    metadata: {generation: 2}
    status:
      conditions:
        - {type: cilium.io/PoolConflict, status: "False", reason: resolved, observedGeneration: 1}
        - {type: cilium.io/IPsTotal, status: "Unknown", reason: noreason, message: '254', observedGeneration: 2}

- name: the older names
  want: Ready
  object:
    apiVersion: cilium.io/v2alpha1
    kind: CiliumLoadBalancerIPPool
    metadata: {generation: 2}
    status:
      conditions:
        - {type: io.cilium/conflict, status: "False", reason: resolved, observedGeneration: 1}
        - {type: io.cilium/ips-total, status: "Unknown", reason: noreason, message: '254', observedGeneration: 2}

- name: the change is not counted yet
  want: Unobserved
  object:
    apiVersion: cilium.io/v2
    kind: CiliumLoadBalancerIPPool
    metadata: {generation: 2}
    status:
      conditions:
        - {type: cilium.io/PoolConflict, status: "False", reason: resolved, observedGeneration: 1}
        - {type: cilium.io/IPsTotal, status: "Unknown", reason: noreason, message: '254', observedGeneration: 1}

- name: it still overlaps another pool
  want: Progressing
  says: IP Pool blue
  object:
    apiVersion: cilium.io/v2
    kind: CiliumLoadBalancerIPPool
    metadata: {generation: 2}
    status:
      conditions:
        - {type: cilium.io/PoolConflict, status: "True", reason: cidr_overlap, message: 'overlaps a range from IP Pool blue', observedGeneration: 1}
        - {type: cilium.io/IPsTotal, status: "Unknown", reason: noreason, message: '254', observedGeneration: 2}

- name: it overlaps another pool
  want: Failed
  says: IP Pool blue
  object:
    apiVersion: cilium.io/v2
    kind: CiliumLoadBalancerIPPool
    metadata: {generation: 2}
    status:
      conditions:
        - {type: cilium.io/PoolConflict, status: "True", reason: cidr_overlap, message: 'overlaps a range from IP Pool blue', observedGeneration: 2}
        - {type: cilium.io/IPsTotal, status: "Unknown", reason: noreason, message: '254', observedGeneration: 2}

- name: it selects no node yet
  want: Ready
  object:
    apiVersion: cilium.io/v2
    kind: CiliumBGPClusterConfig
    metadata: {generation: 2}
    status:
      conditions:
        - {type: cilium.io/ConflictingClusterConfig, status: "False", observedGeneration: 2}
        - {type: cilium.io/MissingPeerConfigs, status: "False", observedGeneration: 2}
        - {type: cilium.io/NoMatchingNode, status: "True", observedGeneration: 2}

- name: a peer config is missing
  want: Progressing
  says: tor
  object:
    apiVersion: cilium.io/v2
    kind: CiliumBGPClusterConfig
    metadata: {generation: 2}
    status:
      conditions:
        - {type: cilium.io/ConflictingClusterConfig, status: "False", observedGeneration: 2}
        - {type: cilium.io/MissingPeerConfigs, status: "True", reason: PeerConfigsMissing, message: 'missing: [tor]', observedGeneration: 2}

- name: an announcement policy has no status
  want: Ready
  object:
    apiVersion: cilium.io/v2alpha1
    kind: CiliumL2AnnouncementPolicy

- name: a valid policy
  want: Ready
  object:
    apiVersion: cilium.io/v2
    kind: CiliumNetworkPolicy
    metadata: {generation: 2}
    status: {conditions: [{type: Valid, status: "True"}]}

- name: a policy in an older release
  want: Ready
  object:
    apiVersion: cilium.io/v2
    kind: CiliumNetworkPolicy
    metadata: {generation: 2}

- name: an invalid policy
  want: Failed
  says: bad port
  object:
    apiVersion: cilium.io/v2
    kind: CiliumNetworkPolicy
    metadata: {generation: 2}
    status: {conditions: [{type: Valid, status: "False", message: bad port}]}

- name: an announcement policy has a bad selector
  want: Failed
  says: no values
  object:
    apiVersion: cilium.io/v2alpha1
    kind: CiliumL2AnnouncementPolicy
    metadata: {generation: 2}
    status: {conditions: [{type: io.cilium/bad-service-selector, status: "True", message: no values, observedGeneration: 2}]}

- name: the selector is mended
  want: Ready
  object:
    apiVersion: cilium.io/v2alpha1
    kind: CiliumL2AnnouncementPolicy
    metadata: {generation: 2}
    status: {conditions: [{type: io.cilium/bad-service-selector, status: "False", observedGeneration: 2}]}

- name: a group of addresses
  want: Ready
  object:
    apiVersion: cilium.io/v2
    kind: CiliumCIDRGroup
    metadata: {generation: 2}
