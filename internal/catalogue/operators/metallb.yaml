# Only a pool has a status, and that is a count of its addresses.
- group: metallb.io
  kind: [IPAddressPool, AddressPool, L2Advertisement, BGPAdvertisement, BGPPeer, BFDProfile, Community]
  source: [metallb/metallb internal/k8s/controllers/pool_status_controller.go, metallb/metallb internal/k8s/controllers/config_controller.go]
  never-reports: true
