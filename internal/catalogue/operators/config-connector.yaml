- group: [core.cnrm.cloud.google.com, customize.core.cnrm.cloud.google.com]
  kind: "*"
  when: self.kind != 'ServiceMapping'
  source:
    - GoogleCloudPlatform/k8s-config-connector operator/pkg/controllers/configconnectorcontext/configconnectorcontext_controller.go
    - GoogleCloudPlatform/k8s-config-connector operator/config/crd/bases/core.cnrm.cloud.google.com_configconnectorcontexts.yaml
  ready-when: status.healthy == true
  ignore-generation: true # Some releases leave it at 0.
  message: status.errors[0]

# Ready is false with the reason UpdateFailed after any error, and every error is retried.
- group: "*.cnrm.cloud.google.com"
  kind: "*"
  when: "!self.apiVersion.startsWith('core.')"
  source:
    - GoogleCloudPlatform/k8s-config-connector pkg/controller/lifecyclehandler/handler.go
    - GoogleCloudPlatform/k8s-config-connector pkg/controller/resourceactuation/resourceactuation.go
  no-pods: true
  ready-when: condition=Ready
  paused-when: metadata.annotations['cnrm.cloud.google.com/actuation-mode'] == 'Paused'
