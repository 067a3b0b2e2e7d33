- name: no recommendation yet
  want: Ready
  object:
    apiVersion: autoscaling.k8s.io/v1
    kind: VerticalPodAutoscaler
    metadata: {generation: 2}
    status:
      conditions:
        - {type: RecommendationProvided, status: "False", reason: NoPodsMatched}
