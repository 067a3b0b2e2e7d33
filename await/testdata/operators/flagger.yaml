- name: initialized
  want: Ready
  object:
    apiVersion: flagger.app/v1beta1
    kind: Canary
    metadata: {generation: 2}
    status: {phase: Initialized}

- name: promoted
  want: Ready
  object:
    apiVersion: flagger.app/v1beta1
    kind: Canary
    metadata: {generation: 2}
    status: {phase: Succeeded}

- name: at a gate
  want: Progressing
  says: "approval"
  object:
    apiVersion: flagger.app/v1beta1
    kind: Canary
    metadata: {generation: 2}
    status:
      phase: WaitingPromotion
      conditions:
        - {type: Promoted, status: "Unknown", reason: WaitingPromotion, message: "Waiting for approval."}

- name: rolled back
  want: Failed
  says: "analysis failed"
  object:
    apiVersion: flagger.app/v1beta1
    kind: Canary
    metadata: {generation: 2}
    status:
      phase: Failed
      conditions:
        - {type: Promoted, status: "False", reason: Failed, message: "Canary analysis failed"}

- name: a template
  want: Ready
  object:
    apiVersion: flagger.app/v1beta1
    kind: MetricTemplate
    metadata: {generation: 2}
