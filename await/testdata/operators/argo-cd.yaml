- name: synced and healthy
  want: Ready
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2}
      syncPolicy: {automated: {}}
    status:
      sync: {status: Synced, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2}}}
      health: {status: Healthy}

- name: a new revision is not compared yet
  want: Unobserved
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2}
      syncPolicy: {automated: {}}
    status:
      sync: {status: Synced, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v1}}}
      health: {status: Healthy}

- name: a new namespace is not compared yet
  want: Unobserved
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: shop}
      source: {repoURL: repo, targetRevision: v2}
      syncPolicy: {automated: {}}
    status:
      sync: {status: Synced, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2}}}
      health: {status: Healthy}

- name: empty fields are left out of the copy
  want: Ready
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2, path: "", helm: {skipCrds: false, valueFiles: [], parameters: [{name: a, value: "", forceString: false}]}}
      syncPolicy: {automated: {}}
    status:
      sync: {status: Synced, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2, helm: {parameters: [{name: a}]}}}}
      health: {status: Healthy}

- name: the copy has an empty map of its own
  want: Ready
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2, directory: {recurse: true}}
      syncPolicy: {automated: {}}
    status:
      sync: {status: Synced, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2, directory: {recurse: true, jsonnet: {}}}}}
      health: {status: Healthy}

- name: a parameter has changed
  want: Unobserved
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2, helm: {parameters: [{name: a, value: new}]}}
      syncPolicy: {automated: {}}
    status:
      sync: {status: Synced, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2, helm: {parameters: [{name: a, value: old}]}}}}
      health: {status: Healthy}

- name: the first parameter is added
  want: Unobserved
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2, helm: {parameters: [{name: a, value: new}]}}
      syncPolicy: {automated: {}}
    status:
      sync: {status: Synced, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2}}}
      health: {status: Healthy}

- name: the values are removed
  want: Unobserved
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2}
      syncPolicy: {automated: {}}
    status:
      sync: {status: Synced, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2, helm: {values: "a: 1"}}}}
      health: {status: Healthy}

- name: an image has changed
  want: Unobserved
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2, kustomize: {images: ["web:2"]}}
      syncPolicy: {automated: {}}
    status:
      sync: {status: Synced, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2, kustomize: {images: ["web:1"]}}}}
      health: {status: Healthy}

- name: a nested value has changed
  want: Unobserved
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2, helm: {valuesObject: {web: {image: {tag: new}}}}}
      syncPolicy: {automated: {}}
    status:
      sync: {status: Synced, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2, helm: {valuesObject: {web: {image: {tag: old}}}}}}}
      health: {status: Healthy}

- name: a null is lost from the copy
  want: Ready
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2, helm: {valuesObject: {web: {limits: null, port: 80}}}}
      syncPolicy: {automated: {}}
    status:
      sync: {status: Synced, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2, helm: {valuesObject: {web: {port: 80}}}}}}
      health: {status: Healthy}

- name: several sources
  want: Ready
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      sources: [{repoURL: charts, targetRevision: v2}, {repoURL: repo, ref: values}]
      syncPolicy: {automated: {}}
    status:
      sync: {status: Synced, revisions: [v2, bbb], comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: ""}, sources: [{repoURL: charts, targetRevision: v2}, {repoURL: repo, ref: values}]}}
      health: {status: Healthy}

- name: one of several sources has changed
  want: Unobserved
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      sources: [{repoURL: charts, targetRevision: v2}, {repoURL: repo, ref: values}]
      syncPolicy: {automated: {}}
    status:
      sync: {status: Synced, revisions: [v1, bbb], comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: ""}, sources: [{repoURL: charts, targetRevision: v1}, {repoURL: repo, ref: values}]}}
      health: {status: Healthy}

- name: the project stays missing
  want: Failed
  says: "project shop does not exist"
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2}
      syncPolicy: {automated: {}}
    status:
      sync: {status: Unknown, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: ""}}}
      health: {status: Unknown}
      conditions:
        - {type: InvalidSpecError, message: "project shop does not exist"}

- name: the path is missing
  want: Progressing
  says: "path does not exist"
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2}
      syncPolicy: {automated: {}}
    status:
      sync: {status: Unknown, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2}}}
      health: {status: Healthy}
      conditions:
        - {type: ComparisonError, message: "app path does not exist"}

- name: an automatic sync is due
  want: Progressing
  says: "OutOfSync"
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2}
      syncPolicy: {automated: {}}
    status:
      sync: {status: OutOfSync, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2}}}
      health: {status: Healthy}
      resources: [{kind: Service, status: OutOfSync}]

- name: a sync is asked for
  want: Progressing
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    operation: {sync: {}}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2}
      syncPolicy: {automated: {}}
    status:
      sync: {status: Synced, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2}}}
      health: {status: Healthy}
      operationState: {phase: Failed, message: the Job is invalid, syncResult: {revision: bbb, source: {repoURL: repo, targetRevision: v2}}}

- name: a sync is being retried
  want: Progressing
  says: "the Job is invalid"
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2}
      syncPolicy: {automated: {}}
    status:
      sync: {status: OutOfSync, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2}}}
      health: {status: Healthy}
      operationState: {phase: Running, message: the Job is invalid, syncResult: {revision: bbb, source: {repoURL: repo, targetRevision: v2}}}

- name: pods are starting
  want: Progressing
  says: "health is Progressing"
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2}
      syncPolicy: {automated: {}}
    status:
      sync: {status: Synced, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2}}}
      health: {status: Progressing}

- name: syncing is manual
  want: Ready
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2}
    status:
      sync: {status: OutOfSync, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2}}}
      health: {status: Missing}

- name: automatic syncing is switched off
  want: Ready
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2}
      syncPolicy: {automated: {enabled: false}}
    status:
      sync: {status: OutOfSync, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2}}}
      health: {status: Healthy}

- name: a manual sync has ended and is not compared yet
  want: Progressing
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2}
    status:
      sync: {status: OutOfSync, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2}}}
      health: {status: Healthy}
      reconciledAt: "2026-01-01T00:00:00Z"
      operationState: {phase: Succeeded, finishedAt: "2026-01-01T00:00:09Z"}

- name: only pruning is left, and it is off
  want: Ready
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2}
      syncPolicy: {automated: {}}
    status:
      sync: {status: OutOfSync, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2}}}
      health: {status: Healthy}
      resources: [{kind: Service, status: Synced}, {kind: Secret, status: OutOfSync, requiresPruning: true}]

- name: a CronJob is suspended
  want: Ready
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2}
      syncPolicy: {automated: {}}
    status:
      sync: {status: Synced, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2}}}
      health: {status: Suspended}
      resources: [{kind: CronJob}]

- name: a Rollout is at a pause
  want: Progressing
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2}
      syncPolicy: {automated: {}}
    status:
      sync: {status: Synced, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2}}}
      health: {status: Suspended}
      resources: [{kind: Rollout}]

- name: the sync has failed
  want: Failed
  says: "the Job is invalid"
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2}
    status:
      sync: {status: OutOfSync, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2}}}
      health: {status: Healthy}
      operationState: {phase: Failed, message: the Job is invalid, syncResult: {revision: bbb, source: {repoURL: repo, targetRevision: v2}}}

- name: a hook has failed after the sync
  want: Failed
  says: "the Job is invalid"
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2}
      syncPolicy: {automated: {}}
    status:
      sync: {status: Synced, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2}}}
      health: {status: Healthy}
      operationState: {phase: Failed, message: the Job is invalid, syncResult: {revision: bbb, source: {repoURL: repo, targetRevision: v2}, resources: [{kind: Job, hookType: PostSync, hookPhase: Failed}]}}

- name: the failed sync was of another revision
  want: Progressing
  says: "sync is OutOfSync"
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2}
      syncPolicy: {automated: {}}
    status:
      sync: {status: OutOfSync, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2}}}
      health: {status: Healthy}
      operationState: {phase: Failed, message: the Job is invalid, syncResult: {revision: aaa, source: {repoURL: repo, targetRevision: v2}}}

- name: the failed sync was of other values
  want: Progressing
  says: "sync is OutOfSync"
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2}
      syncPolicy: {automated: {}}
    status:
      sync: {status: OutOfSync, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2}}}
      health: {status: Healthy}
      operationState: {phase: Failed, message: the Job is invalid, syncResult: {revision: bbb, source: {repoURL: repo, targetRevision: v2, helm: {values: "a: 1"}}}}

- name: in sync in spite of an old failure
  want: Ready
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2}
      syncPolicy: {automated: {}}
    status:
      sync: {status: Synced, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2}}}
      health: {status: Healthy}
      operationState: {phase: Failed, message: the Job is invalid, syncResult: {revision: aaa, source: {repoURL: repo, targetRevision: v2}}}

- name: it will not prune everything
  want: Failed
  says: "wipe out"
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2}
      syncPolicy: {automated: {prune: true}}
    status:
      sync: {status: OutOfSync, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2}}}
      health: {status: Healthy}
      conditions:
        - {type: SyncError, message: "Skipping sync attempt to bbb: auto-sync will wipe out all resources"}

- name: degraded
  want: Progressing
  says: "Degraded"
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2}
      syncPolicy: {automated: {}}
    status:
      sync: {status: Synced, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2}}}
      health: {status: Degraded}

- name: hydration has failed
  want: Progressing
  says: "cannot push"
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    spec:
      destination: {name: in-cluster, namespace: web}
      sourceHydrator: {drySource: {repoURL: repo}}
      syncPolicy: {automated: {}}
    status:
      sync: {status: Synced, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2}}}
      health: {status: Healthy}
      sourceHydrator: {currentOperation: {phase: Failed, message: cannot push}}

- name: reconciling is skipped
  want: Suspended
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {annotations: {argocd.argoproj.io/skip-reconcile: "true"}}
    spec:
      destination: {name: in-cluster, namespace: web}
      source: {repoURL: repo, targetRevision: v2}
      syncPolicy: {automated: {}}
    status:
      sync: {status: OutOfSync, revision: bbb, comparedTo: {destination: {name: in-cluster, namespace: web}, source: {repoURL: repo, targetRevision: v2}}}
      health: {status: Healthy}

- name: applications are generated
  want: Ready
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {generation: 2}
    status:
      conditions:
        - {type: ErrorOccurred, status: "False"}
        - {type: ResourcesUpToDate, status: "True"}

- name: a generator fails
  want: Progressing
  says: "no such branch"
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {generation: 2}
    status:
      conditions:
        - {type: ErrorOccurred, status: "True", message: "no such branch"}
        - {type: ResourcesUpToDate, status: "False"}

- name: a rolling sync is under way
  want: Progressing
  says: "step 2"
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {generation: 2}
    spec: {strategy: {type: RollingSync}}
    status:
      conditions:
        - {type: ResourcesUpToDate, status: "True"}
        - {type: RolloutProgressing, status: "True", message: "step 2"}

- name: a project
  want: Ready
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: AppProject
    metadata: {generation: 2}

- name: the template does not render
  want: Failed
  says: no such key
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {generation: 2}
    status: {conditions: [{type: ErrorOccurred, status: "True", reason: RenderTemplateParamsError, message: no such key}, {type: ResourcesUpToDate, status: "False"}]}

- name: the project forbids the repository
  want: Failed
  says: not permitted
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {generation: 2}
    status: {sync: {status: Unknown}, conditions: [{type: InvalidSpecError, message: the repo is not permitted}]}

- name: the sync has ended with no result
  want: Failed
  says: no such namespace
  object:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    status:
      sync: {status: OutOfSync}
      health: {status: Missing}
      operationState: {phase: Error, message: no such namespace}
