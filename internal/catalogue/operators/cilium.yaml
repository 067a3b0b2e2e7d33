# The network policies have no entry. Their condition Valid came in Cilium 1.16, under the same API version,
# so only the CRD tells whether to wait for it.

# The counts always have the status Unknown. They follow each change of the spec, which the conflict does not.
- group: cilium.io
  kind: CiliumLoadBalancerIPPool
  source: cilium/cilium operator/pkg/lbipam/lbipam.go
  ready-when:
    - conditions['cilium.io/IPsTotal'].status != '' || conditions['io.cilium/ips-total'].status != ''
    - status.conditions.all(c, !(c.type in ['cilium.io/PoolConflict', 'io.cilium/conflict']) || c.status != 'True')
  stuck-when: status.conditions.exists(c, c.type in ['cilium.io/PoolConflict', 'io.cilium/conflict'] && c.status == 'True')
  stuck-for: 60s # the other pool may be on its way out
  message: status.conditions.filter(c, c.type in ['cilium.io/PoolConflict', 'io.cilium/conflict'] && c.status == 'True')[0]

# It may select no node yet.
- group: cilium.io
  kind: CiliumBGPClusterConfig
  when: self.apiVersion == 'cilium.io/v2'
  source: cilium/cilium operator/pkg/bgp/cluster.go
  ready-when: [condition=cilium.io/MissingPeerConfigs=False, condition=cilium.io/ConflictingClusterConfig=False]

# An announcement policy gets conditions only for errors, and a peer config only where a namespace for secrets is set.
- group: cilium.io
  kind: [CiliumL2AnnouncementPolicy, CiliumBGPClusterConfig, CiliumBGPPeerConfig, CiliumBGPAdvertisement, CiliumBGPPeeringPolicy,
    CiliumBGPNodeConfigOverride, CiliumLocalRedirectPolicy, CiliumEgressGatewayPolicy, CiliumCIDRGroup, CiliumNodeConfig,
    CiliumEnvoyConfig, CiliumClusterwideEnvoyConfig]
  source:
    - cilium/cilium pkg/l2announcer/l2announcer.go
    - cilium/cilium operator/pkg/bgp/peer.go
    - cilium/cilium pkg/k8s/apis/cilium.io/v2/clrp_types.go
  never-reports: true
