- name: valid
  want: Ready
  object:
    apiVersion: k8s.nginx.org/v1
    kind: VirtualServer
    metadata: {generation: 2}
    status:
      state: Valid
      reason: AddedOrUpdated
      message: "Configuration for shop/web was added or updated"

- name: an upstream is scaled to zero
  want: Ready
  object:
    apiVersion: k8s.nginx.org/v1
    kind: VirtualServer
    metadata: {generation: 2}
    status:
      state: Warning
      reason: AddedOrUpdatedWithWarning
      message: "with warning(s): No endpoints found for service web"

- name: its Secret may still come
  want: Progressing
  says: TLS secret web
  object:
    apiVersion: k8s.nginx.org/v1
    kind: VirtualServer
    metadata: {generation: 2}
    status:
      state: Warning
      reason: AddedOrUpdatedWithWarning
      message: "with warning(s): TLS secret web is invalid"

- name: the host is taken
  want: Progressing
  says: Host is taken
  object:
    apiVersion: k8s.nginx.org/v1
    kind: VirtualServer
    metadata: {generation: 2}
    status:
      state: Warning
      reason: Rejected
      message: "Host is taken by another resource"

- name: the spec is rejected
  want: Failed
  says: action.pass
  object:
    apiVersion: k8s.nginx.org/v1
    kind: VirtualServer
    metadata: {generation: 2}
    status:
      state: Invalid
      reason: Rejected
      message: "rejected with error: spec.routes[0].action.pass: Not found"

- name: the global configuration has no status
  want: Ready
  object:
    apiVersion: k8s.nginx.org/v1
    kind: GlobalConfiguration
