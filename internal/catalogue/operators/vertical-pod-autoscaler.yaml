# A recommendation is not awaited: it takes minutes of metrics, and never comes for a workload without pods.
- group: autoscaling.k8s.io
  kind: VerticalPodAutoscaler
  source:
    - kubernetes/autoscaler vertical-pod-autoscaler/pkg/recommender/model/vpa.go
    - kubernetes/autoscaler vertical-pod-autoscaler/pkg/recommender/input/cluster_feeder.go
  no-pods: true
  may-not-report: true
  ready-when: conditions.ConfigUnsupported.status != 'True'
  # A missing target is looked for again every minute.
  fail-when: conditions.ConfigUnsupported.message.contains('has a parent controller')
