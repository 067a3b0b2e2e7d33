- name: installed
  want: Ready
  object:
    apiVersion: operators.coreos.com/v1alpha1
    kind: Subscription
    metadata: {generation: 1}
    status: {state: AtLatestKnown, installedCSV: op.v1}
  other: {apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, metadata: {name: op.v1}, status: {phase: Succeeded}}

- name: its operator is starting
  want: Progressing
  says: waiting for deployment
  object:
    apiVersion: operators.coreos.com/v1alpha1
    kind: Subscription
    metadata: {generation: 1}
    status: {state: AtLatestKnown, installedCSV: op.v1}
  other: {apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, metadata: {name: op.v1}, status: {phase: Installing, reason: InstallWaiting, message: waiting for deployment op}}

- name: its operator cannot be installed
  want: Failed
  says: forbidden
  object:
    apiVersion: operators.coreos.com/v1alpha1
    kind: Subscription
    metadata: {generation: 1}
    status: {state: AtLatestKnown, installedCSV: op.v1}
  other: {apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, metadata: {name: op.v1}, status: {phase: Failed, reason: InstallComponentFailedNoRetry, message: forbidden}}

- name: an upgrade awaits approval
  want: Ready
  object:
    apiVersion: operators.coreos.com/v1alpha1
    kind: Subscription
    metadata: {generation: 1}
    status:
      state: UpgradePending
      installedCSV: op.v1
      conditions:
        - {type: InstallPlanPending, status: "True", reason: RequiresApproval}
  other: {apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, metadata: {name: op.v1}, status: {phase: Succeeded}}

- name: the first install awaits approval
  want: Progressing
  says: RequiresApproval
  object:
    apiVersion: operators.coreos.com/v1alpha1
    kind: Subscription
    metadata: {generation: 1}
    status:
      state: UpgradePending
      conditions:
        - {type: InstallPlanPending, status: "True", reason: RequiresApproval}

- name: no such channel
  want: Progressing
  says: no operators found
  object:
    apiVersion: operators.coreos.com/v1alpha1
    kind: Subscription
    metadata: {generation: 1}
    status:
      state: AtLatestKnown
      installedCSV: op.v1
      conditions:
        - {type: ResolutionFailed, status: "True", reason: ConstraintsNotSatisfiable, message: "no operators found in channel"}

- name: its plan has failed
  want: Failed
  says: invalid CRD
  object:
    apiVersion: operators.coreos.com/v1alpha1
    kind: Subscription
    metadata: {generation: 1}
    status:
      state: UpgradePending
      conditions:
        - {type: InstallPlanFailed, status: "True", reason: InstallComponentFailed, message: "invalid CRD"}

- name: succeeded
  want: Ready
  object:
    apiVersion: operators.coreos.com/v1alpha1
    kind: ClusterServiceVersion
    metadata: {generation: 1}
    status: {phase: Succeeded, conditions: [{phase: Pending}, {phase: Succeeded}]}

- name: pending
  want: Progressing
  says: requirements
  object:
    apiVersion: operators.coreos.com/v1alpha1
    kind: ClusterServiceVersion
    metadata: {generation: 1}
    status: {phase: Pending, message: requirements not met}

- name: failed
  want: Failed
  says: not supported
  object:
    apiVersion: operators.coreos.com/v1alpha1
    kind: ClusterServiceVersion
    metadata: {generation: 1}
    status: {phase: Failed, reason: UnsupportedOperatorGroup, message: OwnNamespace is not supported}

- name: complete
  want: Ready
  object:
    apiVersion: operators.coreos.com/v1alpha1
    kind: InstallPlan
    metadata: {generation: 1}
    status: {phase: Complete}

- name: not approved
  want: Progressing
  says: RequiresApproval
  object:
    apiVersion: operators.coreos.com/v1alpha1
    kind: InstallPlan
    metadata: {generation: 1}
    status: {phase: RequiresApproval}

- name: a step has failed
  want: Failed
  says: invalid CRD
  object:
    apiVersion: operators.coreos.com/v1alpha1
    kind: InstallPlan
    metadata: {generation: 1}
    status:
      phase: Failed
      conditions:
        - {type: Installed, status: "False", reason: InstallComponentFailed, message: "invalid CRD"}

- name: connected
  want: Ready
  object:
    apiVersion: operators.coreos.com/v1alpha1
    kind: CatalogSource
    metadata: {generation: 1}
    status: {connectionState: {lastObservedState: READY}}

- name: its pod is starting
  want: Progressing
  object:
    apiVersion: operators.coreos.com/v1alpha1
    kind: CatalogSource
    metadata: {generation: 1}
    status: {connectionState: {lastObservedState: TRANSIENT_FAILURE}}

- name: a bad spec
  want: Failed
  says: unknown sourcetype
  object:
    apiVersion: operators.coreos.com/v1alpha1
    kind: CatalogSource
    metadata: {generation: 1}
    status: {reason: SpecInvalidError, message: unknown sourcetype}

- name: for all namespaces
  want: Ready
  object:
    apiVersion: operators.coreos.com/v1
    kind: OperatorGroup
    metadata: {generation: 1}
    status: {namespaces: [""]}

- name: a new target is not listed yet
  want: Progressing
  object:
    apiVersion: operators.coreos.com/v1
    kind: OperatorGroup
    metadata: {generation: 1}
    spec: {targetNamespaces: [a, b]}
    status: {namespaces: [a]}

- name: two in one namespace
  want: Progressing
  says: same namespace
  object:
    apiVersion: operators.coreos.com/v1
    kind: OperatorGroup
    metadata: {generation: 1}
    status:
      namespaces: [""]
      conditions:
        - {type: MultipleOperatorGroup, status: "True", reason: MultipleOperatorGroupsFound, message: "two in the same namespace"}

- name: its selector matches nothing
  want: Ready
  object:
    apiVersion: operators.coreos.com/v1
    kind: OperatorGroup
    metadata: {generation: 1}
    spec: {selector: {matchLabels: {team: a}}}

- name: a selector, and two in one namespace
  want: Progressing
  object:
    apiVersion: operators.coreos.com/v1
    kind: OperatorGroup
    metadata: {generation: 1}
    spec: {selector: {matchLabels: {team: a}}}
    status: {conditions: [{type: MultipleOperatorGroup, status: "True", reason: MultipleOperatorGroupsFound}]}

- name: the configuration is only stored
  want: Ready
  object:
    apiVersion: operators.coreos.com/v1
    kind: OLMConfig
    metadata: {generation: 1}

- name: its bundle cannot be unpacked
  want: Failed
  says: "DeadlineExceeded"
  object:
    apiVersion: operators.coreos.com/v1alpha1
    kind: Subscription
    metadata: {generation: 1}
    status: {conditions: [{type: BundleUnpackFailed, status: "True", reason: BundleUnpackFailed, message: "DeadlineExceeded"}]}

- name: its operator does not fit the group
  want: Failed
  says: "not supported"
  object:
    apiVersion: operators.coreos.com/v1alpha1
    kind: Subscription
    metadata: {generation: 1}
    status: {state: AtLatestKnown, installedCSV: op.v1}
  other: {apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, metadata: {name: op.v1}, status: {phase: Failed, reason: UnsupportedOperatorGroup, message: OwnNamespace is not supported}}

- name: its install modes are invalid
  want: Failed
  says: "twice"
  object:
    apiVersion: operators.coreos.com/v1alpha1
    kind: ClusterServiceVersion
    metadata: {generation: 1}
    status: {phase: Failed, reason: InvalidInstallModes, message: a mode is listed twice}
