- group: nvidia.com
  kind: [ClusterPolicy, NVIDIADriver, GPUCluster]
  source:
    - NVIDIA/gpu-operator controllers/clusterpolicy_controller.go
    - NVIDIA/gpu-operator controllers/nvidiadriver_controller.go
    - NVIDIA/gpu-operator controllers/gpucluster_controller.go
  # Some errors leave the state as it was. A driver is disabled while the ClusterPolicy turns NVIDIADriver objects off.
  ready-when:
    - status.state in ['ready', 'disabled']
    - conditions.Error.status != 'True' || status.state == 'disabled'
  # Only one ClusterPolicy counts.
  fail-when: status.state == 'ignored'
  message: condition=Error
