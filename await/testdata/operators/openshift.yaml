- name: admitted
  want: Ready
  object:
    apiVersion: route.openshift.io/v1
    kind: Route
    metadata: {generation: 2}
    spec: {host: a.example.com}
    status:
      ingress:
        - {routerName: default, host: a.example.com, conditions: [{type: Admitted, status: "True"}]}

- name: admitted under a subdomain
  want: Ready
  object:
    apiVersion: route.openshift.io/v1
    kind: Route
    metadata: {generation: 2}
    spec: {subdomain: a}
    status:
      ingress:
        - {routerName: default, host: a.example.com, conditions: [{type: Admitted, status: "True"}]}

- name: one shard of two admits it
  want: Ready
  object:
    apiVersion: route.openshift.io/v1
    kind: Route
    metadata: {generation: 2}
    spec: {host: a.example.com}
    status:
      ingress:
        - {routerName: inner, host: a.example.com, conditions: [{type: Admitted, status: "False", reason: HostAlreadyClaimed, message: 'route web already exposes a.example.com'}]}
        - {routerName: default, host: a.example.com, conditions: [{type: Admitted, status: "True"}]}

- name: no router has answered
  want: Progressing
  object:
    apiVersion: route.openshift.io/v1
    kind: Route
    metadata: {generation: 2}
    spec: {host: a.example.com}
    status:
      ingress: []

- name: admitted under its last host
  want: Progressing
  says: no router has admitted a.example.com
  object:
    apiVersion: route.openshift.io/v1
    kind: Route
    metadata: {generation: 2}
    spec: {host: a.example.com}
    status:
      ingress:
        - {routerName: default, host: old.example.com, conditions: [{type: Admitted, status: "True"}]}

- name: the host is taken
  want: Failed
  says: already exposes
  object:
    apiVersion: route.openshift.io/v1
    kind: Route
    metadata: {generation: 2}
    spec: {host: a.example.com}
    status:
      ingress:
        - {routerName: default, host: a.example.com, conditions: [{type: Admitted, status: "False", reason: HostAlreadyClaimed, message: 'route web already exposes a.example.com'}]}

- name: rolled out
  want: Ready
  object:
    apiVersion: apps.openshift.io/v1
    kind: DeploymentConfig
    metadata: {generation: 2}
    spec: {replicas: 2, test: false, triggers: [{type: ConfigChange}]}
    status:
      observedGeneration: 2
      latestVersion: 2
      replicas: 2
      updatedReplicas: 2
      availableReplicas: 2
      conditions:
        - {type: Progressing, status: "True", reason: NewReplicationControllerAvailable}

- name: scaled to zero
  want: Ready
  object:
    apiVersion: apps.openshift.io/v1
    kind: DeploymentConfig
    metadata: {generation: 2}
    spec: {replicas: 0, test: false, triggers: [{type: ConfigChange}]}
    status:
      observedGeneration: 2
      latestVersion: 2
      replicas: 0
      updatedReplicas: 0
      availableReplicas: 0
      conditions:
        - {type: Progressing, status: "True", reason: NewReplicationControllerAvailable}
        - {type: Available, status: "False"}

- name: a test rollout has ended
  want: Ready
  object:
    apiVersion: apps.openshift.io/v1
    kind: DeploymentConfig
    metadata: {generation: 2}
    spec: {replicas: 2, test: true, triggers: [{type: ConfigChange}]}
    status:
      observedGeneration: 2
      latestVersion: 2
      replicas: 0
      updatedReplicas: 0
      availableReplicas: 0
      conditions:
        - {type: Progressing, status: "True", reason: NewReplicationControllerAvailable}
        - {type: Available, status: "False"}

- name: rolled out only by hand
  want: Ready
  object:
    apiVersion: apps.openshift.io/v1
    kind: DeploymentConfig
    metadata: {generation: 2}
    spec: {replicas: 2, test: false, triggers: []}
    status:
      observedGeneration: 2
      latestVersion: 0
      replicas: 0
      updatedReplicas: 0
      availableReplicas: 0
      conditions:
        - {type: Available, status: "False"}

- name: the image has yet to come
  want: Progressing
  says: no rollout has begun
  object:
    apiVersion: apps.openshift.io/v1
    kind: DeploymentConfig
    metadata: {generation: 2}
    spec: {replicas: 2, test: false, triggers: [{type: ImageChange}]}
    status:
      observedGeneration: 2
      latestVersion: 0
      replicas: 0
      updatedReplicas: 0
      availableReplicas: 0
      conditions:
        - {type: Available, status: "False"}

- name: rolling out
  want: Progressing
  says: is progressing
  object:
    apiVersion: apps.openshift.io/v1
    kind: DeploymentConfig
    metadata: {generation: 2}
    spec: {replicas: 2, test: false, triggers: [{type: ConfigChange}]}
    status:
      observedGeneration: 2
      latestVersion: 2
      replicas: 3
      updatedReplicas: 1
      availableReplicas: 2
      conditions:
        - {type: Progressing, status: "True", reason: ReplicationControllerUpdated, message: 'replication controller "web-2" is progressing'}

- name: scaling up
  want: Progressing
  object:
    apiVersion: apps.openshift.io/v1
    kind: DeploymentConfig
    metadata: {generation: 2}
    spec: {replicas: 3, test: false, triggers: [{type: ConfigChange}]}
    status:
      observedGeneration: 2
      latestVersion: 2
      replicas: 3
      updatedReplicas: 3
      availableReplicas: 2
      conditions:
        - {type: Progressing, status: "True", reason: NewReplicationControllerAvailable}

- name: the rollout has failed
  want: Failed
  says: has failed progressing
  object:
    apiVersion: apps.openshift.io/v1
    kind: DeploymentConfig
    metadata: {generation: 2}
    spec: {replicas: 2, test: false, triggers: [{type: ConfigChange}]}
    status:
      observedGeneration: 2
      latestVersion: 2
      replicas: 2
      updatedReplicas: 0
      availableReplicas: 2
      conditions:
        - {type: Progressing, status: "False", reason: ProgressDeadlineExceeded, message: 'replication controller "web-2" has failed progressing'}

- name: the last rollout failed
  want: Unobserved
  object:
    apiVersion: apps.openshift.io/v1
    kind: DeploymentConfig
    metadata: {generation: 2}
    spec: {replicas: 2, test: false, triggers: [{type: ConfigChange}]}
    status:
      observedGeneration: 1
      latestVersion: 2
      replicas: 2
      updatedReplicas: 0
      availableReplicas: 2
      conditions:
        - {type: Progressing, status: "False", reason: ProgressDeadlineExceeded, message: 'replication controller "web-2" has failed progressing'}

- name: the certificate is invalid
  want: Failed
  says: "does not match"
  object:
    apiVersion: route.openshift.io/v1
    kind: Route
    metadata: {generation: 2}
    spec: {host: a.example.com}
    status: {ingress: [{host: a.example.com, conditions: [{type: Admitted, status: "False", reason: ExtendedValidationFailed, message: the key does not match}]}]}
