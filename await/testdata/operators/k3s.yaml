- name: installed
  want: Ready
  object:
    apiVersion: helm.cattle.io/v1
    kind: HelmChart
    metadata: {generation: 2}
    status: {jobName: helm-install-web}
  other: {apiVersion: batch/v1, kind: Job, metadata: {name: helm-install-web}, status: {conditions: [{type: Complete, status: "True"}]}}

- name: the Job runs
  want: Progressing
  object:
    apiVersion: helm.cattle.io/v1
    kind: HelmChart
    metadata: {generation: 2}
    status:
      jobName: helm-install-web
      conditions:
        - {type: JobCreated, status: "True"}
        - {type: Failed, status: "False"}
  other: {apiVersion: batch/v1, kind: Job, metadata: {name: helm-install-web}, status: {active: 1}}

- name: the Job has failed
  want: Failed
  says: "backoff limit"
  object:
    apiVersion: helm.cattle.io/v1
    kind: HelmChart
    metadata: {generation: 2}
    status: {jobName: helm-install-web}
  other: {apiVersion: batch/v1, kind: Job, metadata: {name: helm-install-web}, status: {conditions: [{type: Failed, status: "True", reason: BackoffLimitExceeded, message: "backoff limit"}]}}

- name: Helm 2
  want: Failed
  says: "Helm v3"
  object:
    apiVersion: helm.cattle.io/v1
    kind: HelmChart
    metadata: {generation: 2}
    status:
      conditions:
        - {type: JobCreated, status: "False"}
        - {type: Failed, status: "True", reason: Unsupported version, message: "Only Helm v3"}

- name: the Job cannot be made yet
  want: Progressing
  says: "no such Secret"
  object:
    apiVersion: helm.cattle.io/v1
    kind: HelmChart
    metadata: {generation: 2}
    status:
      conditions:
        - {type: JobCreated, status: "False"}
        - {type: Failed, status: "True", reason: Job create failed, message: "no such Secret"}

- name: unmanaged
  want: Suspended
  object:
    apiVersion: helm.cattle.io/v1
    kind: HelmChart
    metadata: {annotations: {helmcharts.helm.cattle.io/unmanaged: ""}}

- name: a configuration
  want: Ready
  object:
    apiVersion: helm.cattle.io/v1
    kind: HelmChartConfig
    metadata: {generation: 2}
