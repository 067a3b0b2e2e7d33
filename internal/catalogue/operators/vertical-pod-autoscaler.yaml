# Its status is advice, which takes minutes of metrics and never comes for a workload without pods.
- group: autoscaling.k8s.io
  kind: VerticalPodAutoscaler
  source: kubernetes/autoscaler vertical-pod-autoscaler/pkg/recommender/model/vpa.go
  never-reports: true
