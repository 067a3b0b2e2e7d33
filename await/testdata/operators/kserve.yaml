- name: stopped
  want: Ready
  object:
    apiVersion: serving.kserve.io/v1beta1
    kind: InferenceService
    metadata: {generation: 2, annotations: {serving.kserve.io/stop: "true"}}
    status:
      conditions:
        - {type: Ready, status: "False", reason: Stopped}
        - {type: Stopped, status: "True"}

- name: not yet stopped
  want: Progressing
  object:
    apiVersion: serving.kserve.io/v1beta1
    kind: InferenceService
    metadata: {generation: 2, annotations: {serving.kserve.io/stop: "true"}}
    status:
      conditions:
        - {type: Ready, status: "True"}
        - {type: Stopped, status: "False"}

- name: loaded
  want: Ready
  object:
    apiVersion: serving.kserve.io/v1beta1
    kind: InferenceService
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      deploymentMode: Knative
      modelStatus: {transitionStatus: UpToDate}
      conditions:
        - {type: Ready, status: "True"}

- name: scaled to zero
  want: Ready
  object:
    apiVersion: serving.kserve.io/v1beta1
    kind: InferenceService
    metadata: {generation: 2}
    spec: {predictor: {minReplicas: 0}}
    status:
      observedGeneration: 2
      deploymentMode: Knative
      modelStatus: {transitionStatus: InProgress, copies: {failedCopies: 0}}
      conditions:
        - {type: Ready, status: "True"}

- name: a new model is loading
  want: Progressing
  object:
    apiVersion: serving.kserve.io/v1beta1
    kind: InferenceService
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      deploymentMode: Knative
      modelStatus: {transitionStatus: InProgress, copies: {totalCopies: 1}}
      conditions:
        - {type: Ready, status: "True"}

- name: no runtime fits the new spec
  want: Failed
  says: no runtime
  object:
    apiVersion: serving.kserve.io/v1beta1
    kind: InferenceService
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      deploymentMode: Knative
      modelStatus: {transitionStatus: InvalidSpec, lastFailureInfo: {message: no runtime supports it}}
      conditions:
        - {type: Ready, status: "True"}

- name: rolled out without Knative
  want: Ready
  object:
    apiVersion: serving.kserve.io/v1beta1
    kind: InferenceService
    metadata: {generation: 2}
    spec: {predictor: {}}
    status:
      observedGeneration: 2
      deploymentMode: Standard
      modelStatus: {transitionStatus: UpToDate}
      conditions:
        - {type: Ready, status: "True"}
  other:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: example-predictor, generation: 3}
    spec: {replicas: 1}
    status: {observedGeneration: 3, replicas: 1, updatedReplicas: 1, availableReplicas: 1}

- name: an old pod serves without Knative
  want: Progressing
  object:
    apiVersion: serving.kserve.io/v1beta1
    kind: InferenceService
    metadata: {generation: 2}
    spec: {predictor: {}}
    status:
      observedGeneration: 2
      deploymentMode: RawDeployment
      modelStatus: {transitionStatus: UpToDate}
      conditions:
        - {type: Ready, status: "True"}
  other:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: example-predictor, generation: 3}
    spec: {replicas: 1}
    status: {observedGeneration: 3, replicas: 2, updatedReplicas: 1, availableReplicas: 1}

- name: a graph on Knative
  want: Ready
  object:
    apiVersion: serving.kserve.io/v1alpha1
    kind: InferenceGraph
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Ready, status: "True"}
        - {type: RoutesReady, status: "True"}

- name: a graph whose Deployment is rolling
  want: Progressing
  object:
    apiVersion: serving.kserve.io/v1alpha1
    kind: InferenceGraph
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "True"}
  other:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: example, generation: 3}
    spec: {replicas: 1}
    status: {observedGeneration: 3, replicas: 2, updatedReplicas: 1, availableReplicas: 1}

- name: a language model is stopped
  want: Ready
  object:
    apiVersion: serving.kserve.io/v1alpha1
    kind: LLMInferenceService
    metadata: {generation: 2, annotations: {serving.kserve.io/stop: "true"}}
    status:
      observedGeneration: 2
      conditions:
        - {type: MainWorkloadReady, status: "False", reason: Stopped}

- name: a language model is not yet stopped
  want: Progressing
  object:
    apiVersion: serving.kserve.io/v1alpha1
    kind: LLMInferenceService
    metadata: {generation: 2, annotations: {serving.kserve.io/stop: "true"}}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "True"}

- name: a language model is served
  want: Ready
  object:
    apiVersion: serving.kserve.io/v1alpha1
    kind: LLMInferenceService
    metadata: {generation: 2}
    status:
      observedGeneration: 2
      conditions:
        - {type: Ready, status: "True"}

- name: a trained model waits for its service
  want: Progressing
  object:
    apiVersion: serving.kserve.io/v1alpha1
    kind: TrainedModel
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Ready, status: "False", reason: InferenceServiceNotReady}

- name: cached on every ready node
  want: Ready
  object:
    apiVersion: serving.kserve.io/v1alpha1
    kind: LocalModelCache
    metadata: {generation: 2}
    status: {copies: {available: 1, total: 2}, nodeStatus: {a: NodeDownloaded, b: NodeNotReady}}

- name: still downloading
  want: Progressing
  says: b is NodeDownloading
  object:
    apiVersion: serving.kserve.io/v1alpha1
    kind: LocalModelCache
    metadata: {generation: 2}
    status: {copies: {available: 1, total: 2}, nodeStatus: {a: NodeDownloaded, b: NodeDownloading}}

- name: a runtime has no status
  want: Ready
  object:
    apiVersion: serving.kserve.io/v1alpha1
    kind: ServingRuntime
    metadata: {generation: 2}

- name: the generation is that of a workload
  want: Ready
  object:
    apiVersion: serving.kserve.io/v1beta1
    kind: InferenceService
    metadata: {generation: 2}
    status: {observedGeneration: 1, conditions: [{type: Ready, status: "True"}]}

- name: the predictor is invalid
  want: Failed
  says: bad placeholder
  object:
    apiVersion: serving.kserve.io/v1beta1
    kind: InferenceService
    metadata: {generation: 2}
    status: {modelStatus: {transitionStatus: InvalidSpec, lastFailureInfo: {reason: InvalidPredictorSpec, message: bad placeholder}}}
