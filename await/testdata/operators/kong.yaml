- name: a plugin has no status
  want: Ready
  object:
    apiVersion: configuration.konghq.com/v1
    kind: KongPlugin

- name: a consumer is programmed
  want: Ready
  object:
    apiVersion: configuration.konghq.com/v1
    kind: KongConsumer
    metadata: {generation: 2}
    status: {conditions: [{type: Programmed, status: "True", observedGeneration: 2}]}

- name: a consumer in an older release
  want: Ready
  object:
    apiVersion: configuration.konghq.com/v1
    kind: KongConsumer
    metadata: {generation: 2}

- name: a consumer is invalid
  want: Progressing
  says: Invalid
  object:
    apiVersion: configuration.konghq.com/v1
    kind: KongConsumer
    metadata: {generation: 2}
    status: {conditions: [{type: Programmed, status: "False", reason: Invalid, observedGeneration: 2}]}

- name: no Service uses the policy
  want: Ready
  object:
    apiVersion: configuration.konghq.com/v1beta1
    kind: KongUpstreamPolicy
    metadata: {generation: 2}

- name: the policy conflicts with another
  want: Progressing
  says: Conflicted
  object:
    apiVersion: configuration.konghq.com/v1beta1
    kind: KongUpstreamPolicy
    metadata: {generation: 2}
    status: {ancestors: [{conditions: [{type: Accepted, status: "False", reason: Conflicted}]}]}

- name: no Ingress uses the facade
  want: Ready
  object:
    apiVersion: incubator.ingress-controller.konghq.com/v1alpha1
    kind: KongServiceFacade
    metadata: {generation: 2}
    status: {conditions: [{type: Programmed, status: "False", reason: Pending}]}

- name: the facade is invalid
  want: Progressing
  object:
    apiVersion: incubator.ingress-controller.konghq.com/v1alpha1
    kind: KongServiceFacade
    metadata: {generation: 2}
    status: {conditions: [{type: Programmed, status: "False", reason: Invalid}]}
