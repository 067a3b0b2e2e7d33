- name: healthy
  want: Ready
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {generation: 2}
    spec: {replicas: 2, strategy: {canary: {steps: [{setWeight: 50}, {pause: {}}]}}}
    status: {observedGeneration: "2", phase: Healthy}

- name: healthy for the last spec
  want: Unobserved
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {generation: 2}
    spec: {replicas: 2, strategy: {canary: {steps: [{setWeight: 50}, {pause: {}}]}}}
    status: {observedGeneration: "1", phase: Healthy}

- name: replicas are starting
  want: Progressing
  says: "more replicas"
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {generation: 2}
    spec: {replicas: 2, strategy: {canary: {steps: [{setWeight: 50}, {pause: {}}]}}}
    status: {observedGeneration: "2", phase: Progressing, message: more replicas need to be updated}

- name: at a pause step
  want: Progressing
  says: "step 2 of 2, until it is promoted"
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {generation: 2}
    spec: {replicas: 2, strategy: {canary: {steps: [{setWeight: 50}, {pause: {}}]}}}
    status: {observedGeneration: "2", phase: Paused, currentStepIndex: 1, pauseConditions: [{reason: CanaryPauseStep}]}

- name: the referenced workload has changed
  want: Progressing
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {generation: 2, annotations: {rollout.argoproj.io/workload-generation: "5"}}
    spec: {replicas: 2, strategy: {canary: {steps: [{setWeight: 50}, {pause: {}}]}}}
    status: {observedGeneration: "2", phase: Healthy, workloadObservedGeneration: "4"}

- name: aborted
  want: Failed
  says: "the metric has failed"
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {generation: 2}
    spec: {replicas: 2, strategy: {canary: {steps: [{setWeight: 50}, {pause: {}}]}}}
    status: {observedGeneration: "2", phase: Degraded, message: "RolloutAborted: the metric has failed"}

- name: an old release has finished
  want: Ready
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {generation: 2}
    spec: {replicas: 2, strategy: {canary: {steps: [{setWeight: 50}, {pause: {}}]}}}
    status: {observedGeneration: 7c9d5b6f, replicas: 2, updatedReplicas: 2, availableReplicas: 2, currentPodHash: b, canary: {stableRS: b}}

- name: an old release has steps left
  want: Progressing
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {generation: 2}
    spec: {replicas: 2, strategy: {canary: {steps: [{setWeight: 50}, {pause: {}}]}}}
    status: {observedGeneration: 7c9d5b6f, replicas: 2, updatedReplicas: 2, availableReplicas: 2, currentPodHash: b, stableRS: a}

- name: an old release has not switched the Service
  want: Progressing
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {generation: 2}
    spec: {replicas: 2, strategy: {blueGreen: {}}}
    status: {observedGeneration: 7c9d5b6f, replicas: 2, updatedReplicas: 2, availableReplicas: 2, currentPodHash: b, blueGreen: {activeSelector: a}}

- name: an old release has timed out
  want: Failed
  says: "timed out"
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {generation: 2}
    spec: {replicas: 2, strategy: {canary: {steps: [{setWeight: 50}, {pause: {}}]}}}
    status:
      conditions:
        - {type: Progressing, status: "False", reason: ProgressDeadlineExceeded, message: "timed out"}

- name: an old release rejects the spec
  want: Failed
  says: "no selector"
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {generation: 2}
    spec: {replicas: 2, strategy: {canary: {steps: [{setWeight: 50}, {pause: {}}]}}}
    status:
      conditions:
        - {type: InvalidSpec, status: "True", message: "no selector"}

- name: the analysis has passed
  want: Ready
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: AnalysisRun
    metadata: {generation: 2}
    status: {phase: Successful}

- name: the analysis runs
  want: Progressing
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: AnalysisRun
    metadata: {generation: 2}
    status: {phase: Running}

- name: the analysis has failed
  want: Failed
  says: "too many errors"
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: AnalysisRun
    metadata: {generation: 2}
    status: {phase: Failed, message: too many errors}

- name: the experiment has passed
  want: Ready
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Experiment
    metadata: {generation: 2}
    spec: {duration: 5m}
    status: {phase: Successful}

- name: the experiment runs
  want: Progressing
  says: "Running"
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Experiment
    metadata: {generation: 2}
    spec: {duration: 5m}
    status: {phase: Running}

- name: an experiment without an end runs
  want: Ready
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Experiment
    metadata: {generation: 2}
    spec: {templates: []}
    status: {phase: Running}

- name: the experiment is inconclusive
  want: Failed
  says: "no data"
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Experiment
    metadata: {generation: 2}
    spec: {duration: 5m}
    status: {phase: Inconclusive, message: no data}

- name: a template
  want: Ready
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: AnalysisTemplate
    metadata: {generation: 2}

- name: its Service stays missing
  want: Failed
  says: not found
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {generation: 2}
    status: {observedGeneration: "2", phase: Degraded, conditions: [{type: InvalidSpec, status: "True", message: service web not found}]}
