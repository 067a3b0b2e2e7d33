- group: jobset.x-k8s.io
  kind: JobSet
  source: [kubernetes-sigs/jobset pkg/controllers/jobset_controller.go, kubernetes-sigs/jobset pkg/controllers/failure_policy.go]
  ready-when: condition=Completed
  fail-when: condition=Failed
  runs-once: true
