- name: no recommendation yet
  want: Ready
  object:
    apiVersion: autoscaling.k8s.io/v1
    kind: VerticalPodAutoscaler
    metadata: {generation: 2}
    status:
      conditions:
        - {type: RecommendationProvided, status: "False", reason: NoPodsMatched}

- name: no status yet
  want: Ready
  object:
    apiVersion: autoscaling.k8s.io/v1
    kind: VerticalPodAutoscaler
    metadata: {generation: 2}

- name: its target is missing
  want: Progressing
  says: "targetRef"
  object:
    apiVersion: autoscaling.k8s.io/v1
    kind: VerticalPodAutoscaler
    metadata: {generation: 2}
    status: {conditions: [{type: ConfigUnsupported, status: "True", message: "Cannot read targetRef"}]}

- name: its target belongs to another controller
  want: Failed
  says: "parent controller"
  object:
    apiVersion: autoscaling.k8s.io/v1
    kind: VerticalPodAutoscaler
    metadata: {generation: 2}
    status: {conditions: [{type: ConfigUnsupported, status: "True", message: "The target apps/v1.ReplicaSet/web has a parent controller"}]}
