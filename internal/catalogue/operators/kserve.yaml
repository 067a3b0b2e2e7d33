# In these two kinds, status.observedGeneration is that of a workload beneath.
- group: serving.kserve.io
  kind: [InferenceService, InferenceGraph]
  when: metadata.annotations['serving.kserve.io/stop'].matches('^(?i)true$')
  source:
    - kserve/kserve pkg/controller/v1beta1/inferenceservice/controller.go
    - kserve/kserve pkg/controller/v1alpha1/inferencegraph/controller.go
  ignore-generation: true
  ready-when: condition=Stopped

- group: serving.kserve.io
  kind: InferenceService
  source:
    - kserve/kserve pkg/apis/serving/v1beta1/inference_service_status.go
    - kserve/kserve pkg/controller/v1beta1/inferenceservice/components/predictor.go
  ignore-generation: true
  # A model that is scaled to zero stays InProgress.
  ready-when:
    - condition=Ready
    - >-
      status.?modelStatus.?transitionStatus.orValue('') in ['', 'UpToDate'] ||
      status.modelStatus.transitionStatus == 'InProgress' && spec.predictor.minReplicas == 0 &&
      status.modelStatus.?copies.?totalCopies.orValue(0) == 0
  fail-when: status.modelStatus.transitionStatus == 'InvalidSpec' && status.modelStatus.lastFailureInfo.reason == 'InvalidPredictorSpec'
  # The rest heals if the runtime appears, or if the container's next start works.
  stuck-when: status.modelStatus.transitionStatus in ['InvalidSpec', 'BlockedByFailedLoad']
  message: "status.modelStatus.transitionStatus in ['InvalidSpec', 'BlockedByFailedLoad'] ? status.modelStatus.lastFailureInfo.message : ''"
  # Without Knative, Ready holds while the old pods serve.
  also:
    resource: apps/v1/deployments
    if-present: true
    name: >-
      status.?deploymentMode.orValue(metadata.?annotations[?'serving.kserve.io/deploymentMode'].orValue('')) in ['Standard', 'RawDeployment'] ?
      metadata.name + (has(spec.predictor.name) ? '-' + spec.predictor.name : '') + '-predictor' : ''

# Without Knative, Ready holds as soon as the Deployment has a status.
- group: serving.kserve.io
  kind: InferenceGraph
  source:
    - kserve/kserve pkg/controller/v1alpha1/inferencegraph/controller.go
    - kserve/kserve pkg/controller/v1alpha1/inferencegraph/raw_ig.go
  ignore-generation: true
  ready-when: condition=Ready
  also:
    resource: apps/v1/deployments
    if-present: true
    name: "has(conditions.RoutesReady) ? '' : metadata.name"

- group: serving.kserve.io
  kind: LLMInferenceService
  when: metadata.annotations['serving.kserve.io/stop'].matches('^(?i)true$')
  source: kserve/kserve pkg/controller/v1alpha2/llmisvc/workload.go
  ready-when: status.conditions.exists(c, c.?reason.orValue('') == 'Stopped')

- group: serving.kserve.io
  kind: [LLMInferenceService, TrainedModel]
  source:
    - kserve/kserve pkg/controller/v1alpha2/llmisvc/controller.go
    - kserve/kserve pkg/apis/serving/v1alpha1/trained_model_status.go
  ready-when: condition=Ready

- group: serving.kserve.io
  kind: [LocalModelCache, LocalModelNamespaceCache]
  source: kserve/kserve pkg/controller/v1alpha1/localmodel/reconcilers/utils.go
  ready-when:
    - status.copies.available > 0
    - status.nodeStatus.all(n, status.nodeStatus[n] in ['NodeDownloaded', 'NodeNotReady'])
  message: status.nodeStatus.filter(n, status.nodeStatus[n].matches('Download(ing|Pending|Error)')).map(n, n + ' is ' + status.nodeStatus[n])[0]

# Templates and settings. Only newer releases give an LLMInferenceServiceConfig a status, always Ready.
- group: serving.kserve.io
  kind: [ServingRuntime, ClusterServingRuntime, ClusterStorageContainer, LocalModelNodeGroup, LLMInferenceServiceConfig]
  source:
    - kserve/kserve pkg/apis/serving/v1alpha1/servingruntime_types.go
    - kserve/kserve pkg/controller/v1alpha2/llmisvc/llmisvcconfig_controller.go
  never-reports: true
