# Images that cannot be pulled, in the pods of a ReplicaSet.
parts:
  object: {kind: ReplicaSet, spec: {replicas: 2}}
  back-off: {status: {containerStatuses: [{name: app, state: {waiting: {reason: ImagePullBackOff, message: Back-off pulling image "web:2"}}}]}}

want: {state: Progressing, message: 0 of 2 pods available, done: 0/2}

cases:
- name: a malformed name
  pods: [bad-image-name]
  want:
    troubles:
      - key: image/pod-0/app/web:2
        summary: container "app" has the malformed image name "web:2" (InvalidImageName)
        failsAfter: 0s
        try: correct the image's name
- name: absent under imagePullPolicy Never
  pods: [{status: {containerStatuses: [{name: app, state: {waiting: {reason: ErrImageNeverPull}}}]}}]
  want: {troubles: [{key: "image/pod-0/app/web:2", summary: 'image "web:2" is not on the node, and imagePullPolicy is Never', failsAfter: 20s}]}
- name: not found
  pods: [image-not-found appeared]
  want:
    watches: [pods app=web, events pod-0]
    troubles: [&fails {key: "refused/pod-0/app/web:2", summary: 'image "web:2" cannot be pulled: not found', failsAfter: 20s, detail: not found}]
- name: denied
  pods: [[appeared, {status: {containerStatuses: [{name: app, state: {waiting: {reason: ErrImagePull, message: "rpc error: code = Unknown desc = 403 Forbidden"}}}]}}]]
  want:
    troubles:
      - key: refused/pod-0/app/web:2
        summary: 'image "web:2" cannot be pulled: access is denied, or it does not exist'
        failsAfter: 20s
        detail: 403 Forbidden
        try: check the image's name, and the pod's imagePullSecrets
- name: a transient error outweighs a denial
  pods: [[appeared, {status: {containerStatuses: [{name: app, state: {waiting: {reason: RegistryUnavailable, message: "denied: rate limit"}}}]}}]]
  want: {troubles: [{key: "registry/refused/pod-0/app/web:2", summary: 'image "web:2" cannot be pulled: its registry is unreachable or busy'}]}
- name: the words in an image's name say nothing
  pods: [[appeared, {status: {containerStatuses: [{name: app, state: {waiting: {reason: ErrImagePull, message: '"timeout" at r.test/denied is odd'}}}]}}]]
  want: {troubles: [{key: "unknown/refused/pod-0/app/web:2", summary: image "web:2" cannot be pulled}]}

# Before Kubernetes 1.32, a back-off does not give its cause
- name: an event gives it
  pods: [back-off appeared]
  events: [pull-failed]
  want: {troubles: [*fails]}
- name: it continues a refusal that is being timed
  pods: [back-off appeared]
  waited: 10s
  want: {troubles: [{key: "refused/pod-0/app/web:2", summary: image "web:2" cannot be pulled, failsAfter: 20s}]}
- name: otherwise it is unknown
  pods: [back-off appeared]
  want: {troubles: [{key: "unknown/refused/pod-0/app/web:2", summary: image "web:2" cannot be pulled}]}

# The pod was failing to pull before the wait
- name: the image may have been pushed since
  pods: [[image-not-found, {first: back-off}]]
  events: [pull-failed]
  want: {troubles: [&reported {key: "refused/pod-0/app/web:2", summary: 'image "web:2" cannot be pulled: not found'}]}
- name: a new event shows another attempt
  pods: [image-not-found]
  events: [pull-failed appeared]
  want: {troubles: [*fails]}
- name: so does a higher count
  pods: [image-not-found]
  events: [[pull-failed, {count: 2, first: pull-failed}]]
  want: {troubles: [*fails]}

# A retry that is still downloading
- name: the last attempt has not failed
  pods: [image-not-found appeared]
  events: [pull-failed, pulling later]
  want: {troubles: [*reported]}
- name: it failed within the same second
  pods: [image-not-found appeared]
  events: [pulling, pull-failed]
  want: {troubles: [*fails]}
- name: the pod downloads another container's image first
  pods: [image-not-found appeared]
  events: [pull-failed, [pulling later, {message: Pulling image "proxy"}]]
  want: {troubles: [*reported]}
- name: another pod downloads another image
  pods: [image-not-found appeared]
  events: [pull-failed, [pulling later, {message: Pulling image "proxy", involvedObject: {uid: pod-1}}]]
  want: {troubles: [*fails]}

# Whose events are watched. These pods are another ReplicaSet's, so that they add no trouble.
- name: the newest pod's for each image
  pods: [foreign back-off, foreign back-off newer]
  want: {watches: [pods app=web, events pod-1]}
- name: not those of pods that have ended, terminate or are ready
  pods: [foreign back-off evicted, foreign back-off terminating, foreign ready back-off]
  want: {watches: [pods app=web]}
- name: each pod's once, and for three images at most
  pods:
    - - foreign back-off
      - {spec: {containers: [{name: proxy, image: proxy}]}, status: {containerStatuses: [{name: proxy, state: {waiting: {reason: ErrImagePull}}}]}}
    - [foreign back-off, {spec: {containers: [{name: app, image: "web:3"}]}}]
    - [foreign back-off, {spec: {containers: [{name: app, image: "web:4"}]}}]
  want: {watches: [pods app=web, events pod-0, events pod-1]}
