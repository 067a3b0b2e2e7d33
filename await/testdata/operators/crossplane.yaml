- name: an installed provider
  want: Ready
  object:
    apiVersion: pkg.crossplane.io/v1
    kind: Provider
    metadata: {generation: 2}
    spec: {package: "example.org/p:v2"}
    status:
      currentIdentifier: "example.org/p:v2"
      conditions:
        - {type: Installed, status: "True", observedGeneration: 2}
        - {type: Healthy, status: "True", observedGeneration: 2}

- name: the old package is the healthy one
  want: Progressing
  object:
    apiVersion: pkg.crossplane.io/v1
    kind: Provider
    metadata: {generation: 2}
    spec: {package: "example.org/p:v2"}
    status:
      currentIdentifier: "example.org/p:v1"
      conditions:
        - {type: Installed, status: "True"}
        - {type: Healthy, status: "True"}

- name: the package cannot be pulled
  want: Progressing
  says: cannot unpack
  object:
    apiVersion: pkg.crossplane.io/v1
    kind: Provider
    metadata: {generation: 2}
    spec: {package: "example.org/p:v2"}
    status:
      currentIdentifier: "example.org/p:v1"
      conditions:
        - {type: Installed, status: "False", reason: UnpackingPackage, message: cannot unpack package}
        - {type: Healthy, status: "True"}

- name: the runtime is not up
  want: Progressing
  says: unavailable
  object:
    apiVersion: pkg.crossplane.io/v1
    kind: Provider
    metadata: {generation: 2}
    spec: {package: "example.org/p:v2"}
    status:
      currentIdentifier: "example.org/p:v2"
      conditions:
        - {type: Installed, status: "True", observedGeneration: 2}
        - {type: Healthy, status: "False", reason: UnhealthyPackageRevision, message: deployment is unavailable, observedGeneration: 2}

- name: manual activation
  want: Ready
  object:
    apiVersion: pkg.crossplane.io/v1
    kind: Provider
    metadata: {generation: 2}
    spec: {package: "example.org/p:v2", revisionActivationPolicy: Manual}
    status:
      currentIdentifier: "example.org/p:v2"
      conditions:
        - {type: Installed, status: "False", reason: InactivePackageRevision, observedGeneration: 2}
        - {type: Healthy, status: "False", observedGeneration: 2}

- name: a paused provider
  want: Suspended
  object:
    apiVersion: pkg.crossplane.io/v1
    kind: Provider
    metadata: {generation: 2, annotations: {crossplane.io/paused: "true"}}
    spec: {package: "example.org/p:v2"}

- name: a healthy revision
  want: Ready
  object:
    apiVersion: pkg.crossplane.io/v1
    kind: ProviderRevision
    metadata: {generation: 2}
    spec: {desiredState: Active}
    status:
      conditions:
        - {type: RevisionHealthy, status: "True", observedGeneration: 2}
        - {type: RuntimeHealthy, status: "True", observedGeneration: 2}

- name: a healthy revision in Crossplane 1
  want: Ready
  object:
    apiVersion: pkg.crossplane.io/v1
    kind: ProviderRevision
    metadata: {generation: 2}
    spec: {desiredState: Active}
    status:
      conditions:
        - {type: Healthy, status: "True"}

- name: a revision whose runtime is down
  want: Progressing
  says: unavailable
  object:
    apiVersion: pkg.crossplane.io/v1
    kind: ProviderRevision
    metadata: {generation: 2}
    spec: {desiredState: Active}
    status:
      conditions:
        - {type: RevisionHealthy, status: "True", observedGeneration: 2}
        - {type: RuntimeHealthy, status: "False", reason: UnhealthyPackageRevision, message: deployment is unavailable, observedGeneration: 2}

- name: a paused revision
  want: Suspended
  object:
    apiVersion: pkg.crossplane.io/v1
    kind: ProviderRevision
    metadata: {generation: 2, annotations: {crossplane.io/paused: "true"}}
    spec: {desiredState: Active}

- name: the lock
  want: Ready
  object:
    apiVersion: pkg.crossplane.io/v1beta1
    kind: Lock
    metadata: {generation: 2}

- name: an XRD without a claim
  want: Ready
  object:
    apiVersion: apiextensions.crossplane.io/v1
    kind: CompositeResourceDefinition
    metadata: {generation: 2}
    spec: {group: example.org}
    status:
      conditions:
        - {type: Established, status: "True", observedGeneration: 2}

- name: the claim is not yet offered
  want: Progressing
  object:
    apiVersion: apiextensions.crossplane.io/v1
    kind: CompositeResourceDefinition
    metadata: {generation: 2}
    spec: {claimNames: {kind: Database}}
    status:
      conditions:
        - {type: Established, status: "True", observedGeneration: 2}

- name: an inactive definition
  want: Ready
  object:
    apiVersion: apiextensions.crossplane.io/v1alpha1
    kind: ManagedResourceDefinition
    metadata: {generation: 2}
    spec: {state: Inactive}
    status:
      conditions:
        - {type: Established, status: "False", reason: InactiveManagedResource, observedGeneration: 2}

- name: a blocked definition
  want: Progressing
  says: unable to apply
  object:
    apiVersion: apiextensions.crossplane.io/v1alpha1
    kind: ManagedResourceDefinition
    metadata: {generation: 2}
    spec: {state: Active}
    status:
      conditions:
        - {type: Established, status: "False", message: unable to apply, observedGeneration: 2}

- name: a paused definition
  want: Suspended
  object:
    apiVersion: apiextensions.crossplane.io/v1alpha1
    kind: ManagedResourceDefinition
    metadata: {generation: 2, annotations: {crossplane.io/paused: "true"}}

- name: a healthy policy
  want: Ready
  object:
    apiVersion: apiextensions.crossplane.io/v1alpha1
    kind: ManagedResourceActivationPolicy
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Healthy, status: "True", observedGeneration: 2}

- name: a policy that cannot activate
  want: Progressing
  object:
    apiVersion: apiextensions.crossplane.io/v1alpha1
    kind: ManagedResourceActivationPolicy
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Healthy, status: "False", observedGeneration: 2}

- name: a paused policy
  want: Suspended
  object:
    apiVersion: apiextensions.crossplane.io/v1alpha1
    kind: ManagedResourceActivationPolicy
    metadata: {generation: 2, annotations: {crossplane.io/paused: "true"}}

- name: a usage in force
  want: Ready
  object:
    apiVersion: protection.crossplane.io/v1beta1
    kind: Usage
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Ready, status: "True", reason: Available, observedGeneration: 2}

- name: a usage of an older spec
  want: Unobserved
  object:
    apiVersion: protection.crossplane.io/v1beta1
    kind: Usage
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Ready, status: "True", reason: Available, observedGeneration: 1}

- name: a composition
  want: Ready
  object:
    apiVersion: apiextensions.crossplane.io/v1
    kind: Composition
    metadata: {generation: 2}

- name: a finished operation
  want: Ready
  object:
    apiVersion: ops.crossplane.io/v1alpha1
    kind: Operation
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Succeeded, status: "True", observedGeneration: 2}

- name: an operation that retries
  want: Progressing
  says: cannot run
  object:
    apiVersion: ops.crossplane.io/v1alpha1
    kind: Operation
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Succeeded, status: "Unknown", observedGeneration: 2}
        - {type: Synced, status: "False", reason: ReconcileError, message: cannot run the function, observedGeneration: 2}

- name: an operation out of retries
  want: Failed
  says: failure limit
  object:
    apiVersion: ops.crossplane.io/v1alpha1
    kind: Operation
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Succeeded, status: "False", message: failure limit of 5 reached, observedGeneration: 2}
        - {type: Synced, status: "True", observedGeneration: 2}

- name: an active schedule
  want: Ready
  object:
    apiVersion: ops.crossplane.io/v1alpha1
    kind: CronOperation
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Scheduling, status: "True", reason: ScheduleActive, observedGeneration: 2}

- name: a bad schedule
  want: Failed
  says: cannot parse
  object:
    apiVersion: ops.crossplane.io/v1alpha1
    kind: CronOperation
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Scheduling, status: "False", reason: ScheduleInvalid, observedGeneration: 2}
        - {type: Synced, status: "False", reason: ReconcileError, message: cannot parse cron schedule, observedGeneration: 2}

- name: a paused schedule
  want: Suspended
  object:
    apiVersion: ops.crossplane.io/v1alpha1
    kind: CronOperation
    metadata: {generation: 2, annotations: {crossplane.io/paused: "true"}}

- name: an unused ProviderConfig
  want: Ready
  object:
    apiVersion: aws.upbound.io/v1beta1
    kind: ProviderConfig
    metadata: {generation: 2}

- name: a managed resource with a like name
  want: Progressing
  object:
    apiVersion: eks.aws.upbound.io/v1beta1
    kind: IdentityProviderConfig
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Synced, status: "True", observedGeneration: 2}
        - {type: Ready, status: "False", reason: Creating, observedGeneration: 2}

- name: an available bucket
  want: Ready
  object:
    apiVersion: s3.aws.m.upbound.io/v1beta1
    kind: Bucket
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Synced, status: "True", reason: ReconcileSuccess, observedGeneration: 2}
        - {type: Ready, status: "True", reason: Available}

- name: synced at an older generation
  want: Unobserved
  object:
    apiVersion: s3.aws.m.upbound.io/v1beta1
    kind: Bucket
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Synced, status: "True", observedGeneration: 1}
        - {type: Ready, status: "True", reason: Available}

- name: an update that is retried
  want: Progressing
  says: access denied
  object:
    apiVersion: s3.aws.m.upbound.io/v1beta1
    kind: Bucket
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Synced, status: "False", reason: ReconcileError, message: access denied, observedGeneration: 2}
        - {type: Ready, status: "True", reason: Available}

- name: an update in the background
  want: Progressing
  object:
    apiVersion: s3.aws.m.upbound.io/v1beta1
    kind: Bucket
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Synced, status: "True", reason: ReconcileSuccess, observedGeneration: 2}
        - {type: Ready, status: "True", reason: Available}
        - {type: AsyncOperation, status: "False", reason: Ongoing}

- name: a failure in the background
  want: Progressing
  says: access denied
  object:
    apiVersion: s3.aws.m.upbound.io/v1beta1
    kind: Bucket
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Synced, status: "True", reason: ReconcileSuccess, observedGeneration: 2}
        - {type: Ready, status: "True", reason: Available}
        - {type: LastAsyncOperation, status: "False", reason: AsyncUpdateFailure, message: access denied}

- name: the result of creation is unknown
  want: Failed
  says: creation result
  object:
    apiVersion: s3.aws.m.upbound.io/v1beta1
    kind: Bucket
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Synced, status: "False", reason: ReconcileError, message: cannot determine creation result, observedGeneration: 2}
        - {type: Ready, status: "False", reason: Creating, observedGeneration: 2}

- name: paused by annotation
  want: Suspended
  object:
    apiVersion: s3.aws.m.upbound.io/v1beta1
    kind: Bucket
    metadata: {generation: 2, annotations: {crossplane.io/paused: "true"}}

- name: paused by empty policies
  want: Suspended
  object:
    apiVersion: s3.aws.m.upbound.io/v1beta1
    kind: Bucket
    metadata: {generation: 2}
    spec: {managementPolicies: []}

- name: a kind that gets no Synced
  want: Ready
  object:
    apiVersion: example.crossplane.io/v1
    kind: Thing
    metadata: {generation: 2}
    status: {conditions: [{type: Ready, status: "True"}]}
