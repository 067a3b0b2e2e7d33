parts:
  object:
    kind: DaemonSet
    metadata: {annotations: {deprecated.daemonset.template.generation: "2"}}
    status: {desiredNumberScheduled: 2, currentNumberScheduled: 2, updatedNumberScheduled: 2}
  complete: {status: {numberReady: 2, numberAvailable: 2}}
  one-available: {status: {numberReady: 1, numberAvailable: 1}}
  one-updated: {status: {updatedNumberScheduled: 1}}
  on-delete: {spec: {updateStrategy: {type: OnDelete}}}
  with-affinity: {spec: {template: {spec: {affinity: {nodeAffinity: {}}}}}}

  pod: {metadata: {labels: {pod-template-generation: "2"}}}
  old: {metadata: {labels: {pod-template-generation: "1", controller-revision-hash: abc}}}
  on-0: {spec: {nodeName: node-0}}
  on-1: {spec: {nodeName: node-1}}
  on-2: {spec: {nodeName: node-2}}
  meant-for-1:
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, values: [node-1]}]}]}

  node: {status: {conditions: [{type: Ready, status: "True"}]}}
  up: {}
  not-ready: {status: {conditions: [{type: Ready, status: "False"}]}}
  unreachable: {status: {conditions: [{type: Ready, status: Unknown}]}}
  tainted: {spec: {taints: [{key: gpu, value: a100, effect: NoSchedule}]}}

  revision:
    metadata: {labels: {controller-revision-hash: abc}, ownerReferences: [{name: web, uid: web, controller: true}]}
    revision: 3
    data: {spec: {template: {$patch: replace, spec: {containers: [{name: app, image: "web:2", readinessProbe: {}}]}}}}
  this-template: {}
  another-template: {data: {spec: {template: {spec: {containers: [{name: app, image: "web:1"}]}}}}}

cases:
# Counts
- name: complete
  object: complete
  pods: [on-0 ready, on-1 ready]
  want: {state: Ready, message: 2 pods available, done: 2/2, wanted: 2 pods updated and available, watches: [pods app=web, nodes]}
- name: no node matches
  object: {status: {desiredNumberScheduled: 0, currentNumberScheduled: 0, updatedNumberScheduled: 0}}
  want: {state: Ready, message: no node needs a pod, warnings: ["no node matches, so no pod runs"]}
- name: half updated
  object: complete one-updated
  pods: [on-0 ready, on-1 old ready]
  want: {state: Progressing, message: 1 of 2 pods updated and available, done: 1/2, watches: [pods app=web, nodes]}
- name: none available
  object: one-updated
  want: {state: Progressing, message: 0 of 2 pods updated and available, done: 0/2}
- name: the counts include a terminating pod
  object: complete
  pods: [on-0 ready, on-1 ready terminating]
  want: {state: Progressing, message: 1 of 2 pods seen ready, done: 2/2}

# A pod that outlived a rollback has an older generation label
- name: it is updated by its revision hash
  object: complete
  pods: [on-0 ready, on-1 old ready]
  revisions: [this-template, {revision: 1, metadata: {labels: {controller-revision-hash: older}}}]
  want: {state: Ready, message: 2 pods available, done: 2/2, watches: [pods app=web, nodes, controllerrevisions app=web]}
- name: not if the revision has another template or owner
  object: complete
  pods: [on-0 ready, on-1 old ready]
  revisions: [another-template, this-template foreign]
  want: {state: Progressing, message: 1 of 2 pods seen ready, done: 2/2}
- name: the counts are trusted if revisions are hidden
  object: complete
  pods: [on-0 ready, on-1 old ready]
  hidden: [revisions]
  want: {state: Ready, message: 2 pods available, done: 2/2}

# OnDelete
- name: OnDelete counts the outdated pods
  object: complete one-updated on-delete
  pods: [on-0 ready, on-1 old ready]
  want:
    {state: Ready, message: 2 pods available, done: 2/2,
     warnings: ["1 pod outdated: under updateStrategy OnDelete a pod is updated only when you delete it"]}
- name: an outdated pod that terminates does not count
  object: complete on-delete
  settings: {oldPodsGone: true}
  pods: [on-0 ready, on-1 ready, on-1 old terminating]
  want: {state: Progressing, message: "old pods still exist: pod-2", done: 2/2}
- name: someone switches to OnDelete
  object: complete one-updated on-delete
  written: complete
  want: {state: Progressing, message: 1 of 2 pods updated and available; held back by someone else's change to updateStrategy, done: 1/2}

# Nodes that are not waited for
- name: an unreachable node
  object: one-available
  nodes: [up, unreachable]
  pods: [on-0 ready, on-1 bad-image-name]
  want: {state: Ready, message: 1 of 2 pods available, done: 1/1, warnings: ["not waiting for node node-1, which is unreachable"]}
- name: a node that has just joined, and whose pod is not scheduled yet
  object: one-available
  nodes: [up, up appeared]
  pods: [on-0 ready, meant-for-1 pending]
  want: {state: Ready, message: 1 of 2 pods available, done: 1/1, warnings: ["not waiting for node node-1, which has just joined"]}
- name: a new node whose pod is ready counts like any other
  object: complete
  nodes: [up, up appeared]
  pods: [on-0 ready, on-1 ready]
  want: {state: Ready, message: 2 pods available, done: 2/2}
- name: a NotReady node may be waiting for this DaemonSet
  object: one-available
  nodes: [up, not-ready]
  pods: [on-0 ready, on-1 pending]
  want: {state: Progressing, message: 1 of 2 pods updated and available, done: 1/2}
- name: nodes are not listed yet
  object: one-available
  unlisted: [nodes]
  nodes: [up, unreachable]
  pods: [on-0 ready, on-1 pending]
  want: {state: Progressing, message: 1 of 2 pods updated and available, done: 1/2}
- name: the other pods must be updated
  object: one-available
  nodes: [up, unreachable]
  pods: [on-0 old ready, on-1 pending]
  want: {state: Progressing, message: 1 of 2 pods updated and available, done: 1/2}
- name: all pods of another node must be ready
  object: one-available
  nodes: [up, unreachable]
  pods: [on-0 pending, on-0 ready, on-1 pending]
  want: {state: Progressing, message: 1 of 2 pods updated and available, done: 1/2}
- name: the status must count the other pods as available
  nodes: [up, unreachable]
  pods: [on-0 ready, on-1 pending]
  want: {state: Progressing, message: 0 of 2 pods updated and available, done: 0/2}
- name: the status must count the other pods as updated
  object: [one-available, {status: {updatedNumberScheduled: 0}}]
  nodes: [up, unreachable]
  pods: [on-0 ready, on-1 pending]
  want: {state: Progressing, message: 0 of 2 pods updated and available, done: 0/2}
- name: the pod that the status counts may be the unreachable one
  object: one-available
  nodes: [up, unreachable]
  pods: [on-0 ready, on-1 ready]
  want: {state: Progressing, message: 1 of 2 pods updated and available, done: 1/2}
- name: every node is unreachable
  nodes: [unreachable, unreachable]
  pods: [on-0 pending, on-1 pending]
  want: {state: Progressing, message: 0 of 2 pods updated and available, done: 0/2}
- name: every node is unreachable, but the status does not show it yet
  object: complete
  nodes: [unreachable, unreachable]
  pods: [on-0 ready, on-1 ready]
  want: {state: Progressing, message: 0 of 1 pod seen ready, done: 1/1}
- name: the pod on an unreachable node need not confirm complete counts
  object: complete
  nodes: [up, unreachable]
  pods: [on-0 ready, on-1 ready]
  want: {state: Ready, message: 2 pods available, done: 1/1}
- name: a taint has taken the unreachable node out of the count
  object: complete
  nodes: [up, up, unreachable tainted]
  pods: [on-0 ready, on-1 ready, on-2 pending]
  want: {state: Ready, message: 2 pods available, done: 2/2, warnings: ["not waiting for node node-2, which is unreachable"]}
- name: a taint that is tolerated, or only a preference, has not
  object: one-available
  nodes: [up, [unreachable tainted, {spec: {taints: [{key: spot, effect: NoExecute}, {key: busy, effect: PreferNoSchedule}]}}]]
  pods: [on-0 ready, [on-1, {spec: {tolerations: [{key: gpu, value: a100}, {operator: Exists, effect: NoExecute}]}}]]
  want: {state: Ready, message: 1 of 2 pods available, done: 1/1, warnings: ["not waiting for node node-1, which is unreachable"]}
- name: the warning names five nodes
  object: [one-available, {status: {desiredNumberScheduled: 7}}]
  nodes: [up, unreachable, unreachable, unreachable, unreachable, unreachable, unreachable]
  pods: [on-0 ready, on-1, on-2, {spec: {nodeName: node-3}}, {spec: {nodeName: node-4}}, {spec: {nodeName: node-5}}, {spec: {nodeName: node-6}}]
  want:
    state: Ready
    message: 1 of 7 pods available
    done: 1/1
    warnings:
      - not waiting for node node-1, which is unreachable; node node-2, which is unreachable; node node-3, which is unreachable;
        node node-4, which is unreachable; node node-5, which is unreachable; and 1 more

# The status does not count the new node-1 yet, and node-2 has no pod
- name: node-2 is between two pods
  object: one-available
  nodes: [up, up appeared, up]
  pods: [on-0 ready, on-1 pending]
  want: {state: Progressing, message: 1 of 2 pods updated and available, done: 1/2}
- name: node-2 has a taint
  object: one-available
  nodes: [up, up appeared, up tainted]
  pods: [on-0 ready, on-1 pending]
  want: &node-1-joined {state: Ready, message: 1 of 2 pods available, done: 1/1, warnings: ["not waiting for node node-1, which has just joined"]}
- name: node-2 does not match the nodeSelector
  object: [one-available, {spec: {template: {spec: {nodeSelector: {disk: ssd}}}}}]
  nodes: [{metadata: {labels: {disk: ssd}}}, [appeared, {metadata: {labels: {disk: ssd}}}], up]
  pods: [on-0 ready, on-1 pending]
  want: *node-1-joined
- name: node-2 may not match the affinity
  object: one-available with-affinity
  nodes: [up, up appeared, up]
  pods: [on-0 ready, on-1 pending]
  want: *node-1-joined
- name: node-2 matches the affinity, since it had a pod
  object: one-available with-affinity
  nodes: [up, up appeared, up]
  pods: [on-0 ready, on-1 pending, [foreign, {first: on-2 ready}]]
  want: {state: Progressing, message: 1 of 2 pods updated and available, done: 1/2}
