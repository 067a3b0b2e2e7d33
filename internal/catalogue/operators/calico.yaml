# Degraded is no failure: an installation passes through it. Operators before 1.28 write no conditions,
# and write the variant or the state once all is available.
- group: operator.tigera.io
  kind: [Installation, APIServer, ApplicationLayer, Authentication, IntrusionDetection, Istio, LogCollector, LogStorage,
    ManagementClusterConnection, Manager, Monitor, PacketCaptureAPI]
  source:
    - tigera/operator pkg/controller/status/status.go
    - tigera/operator pkg/controller/installation/core_controller.go
    - tigera/operator pkg/controller/apiserver/apiserver_controller.go
  ready-when: conditions.Ready.status == 'True' || !has(status.conditions) && (has(status.variant) || status.state == 'Ready')
  message:
    - condition=Degraded
    - condition=Progressing

- group: operator.tigera.io
  kind: [TigeraStatus, EgressGateway]
  source: [tigera/operator pkg/controller/status/status.go, tigera/operator pkg/controller/egressgateway/egressgateway_controller.go]
  ready-when: condition=Available
  message:
    - condition=Degraded
    - condition=Progressing

# Goldmane and Whisker declare conditions, but report only in the TigeraStatus of their name.
- group: operator.tigera.io
  kind: [Goldmane, Whisker, GatewayAPI, ImageSet, ManagementCluster, NonClusterHost, Tenant, TLSPassThroughRoute, TLSTerminatedRoute]
  source: [tigera/operator pkg/controller/goldmane/controller.go, tigera/operator pkg/controller/whisker/controller.go]
  never-reports: true

# IPPool and Tier declare conditions, which are written only where v3 is served by CRDs and not by Calico's API server.
- group: [projectcalico.org, crd.projectcalico.org]
  kind: "*"
  source: [projectcalico/calico kube-controllers/pkg/kubecontrollers/run.go, projectcalico/calico kube-controllers/pkg/controllers/ippool/pool_controller.go]
  never-reports: true
