# Valid came in Cilium 1.16, and its check can be turned off.
- group: cilium.io
  kind: [CiliumNetworkPolicy, CiliumClusterwideNetworkPolicy]
  source: cilium/cilium operator/pkg/networkpolicy/validator.go
  no-pods: true
  may-not-report: true
  ready-when: conditions.Valid.status != 'False'
  fail-when: condition=Valid=False

# The counts always have the status Unknown. They follow each change of the spec, which the conflict does not.
- group: cilium.io
  kind: CiliumLoadBalancerIPPool
  source: cilium/cilium operator/pkg/lbipam/lbipam.go
  no-pods: true
  ready-when:
    - conditions['cilium.io/IPsTotal'].status != '' || conditions['io.cilium/ips-total'].status != ''
    - status.conditions.all(c, !(c.type in ['cilium.io/PoolConflict', 'io.cilium/conflict']) || c.status != 'True')
  stuck-when: status.conditions.exists(c, c.type in ['cilium.io/PoolConflict', 'io.cilium/conflict'] && c.status == 'True')
  stuck-for: 30s # The other pool may be on its way out.
  message: status.conditions.filter(c, c.type in ['cilium.io/PoolConflict', 'io.cilium/conflict'] && c.status == 'True')[0]

# It may select no node yet.
- group: cilium.io
  kind: CiliumBGPClusterConfig
  when: self.apiVersion == 'cilium.io/v2'
  source: cilium/cilium operator/pkg/bgp/cluster.go
  no-pods: true
  ready-when: [condition=cilium.io/MissingPeerConfigs=False, condition=cilium.io/ConflictingClusterConfig=False]

# Each condition names a fault. These kinds get one only after an error, in newer releases, or with certain settings.
- group: cilium.io
  kind: [CiliumL2AnnouncementPolicy, CiliumBGPClusterConfig, CiliumBGPPeerConfig]
  source:
    - cilium/cilium pkg/l2announcer/l2announcer.go
    - cilium/cilium operator/pkg/bgp/peer.go
  no-pods: true
  may-not-report: true
  ready-when: status.?conditions.orValue([]).all(c, c.status != 'True' || c.type == 'cilium.io/NoMatchingNode')
  fail-when: status.conditions.exists(c, c.status == 'True' && c.type.startsWith('io.cilium/bad-'))
  message: status.conditions.filter(c, c.status == 'True' && c.type != 'cilium.io/NoMatchingNode')[0]

- group: cilium.io
  kind: [CiliumBGPAdvertisement, CiliumBGPPeeringPolicy, CiliumBGPNodeConfigOverride, CiliumLocalRedirectPolicy,
    CiliumEgressGatewayPolicy, CiliumCIDRGroup, CiliumNodeConfig, CiliumEnvoyConfig, CiliumClusterwideEnvoyConfig]
  source: cilium/cilium pkg/k8s/apis/cilium.io/v2/clrp_types.go
  never-reports: true
