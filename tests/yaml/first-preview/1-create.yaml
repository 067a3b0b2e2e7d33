# The provider's kubeconfig comes from a resource that does not exist yet.
name: first-preview
runtime: yaml
config:
  kubeconfig: {type: string}
  namespace: {type: string}
resources:
  cluster:
    type: kubeawait:index:Object
    properties:
      manifest:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: cluster}
        data: {kubeconfig: "${kubeconfig}"}
  late:
    type: pulumi:providers:kubeawait
    properties:
      kubeconfig: ${cluster.object.data.kubeconfig}
      namespace: ${namespace}
  credentials:
    type: kubeawait:index:Object
    properties:
      manifest:
        apiVersion: v1
        kind: Secret
        metadata: {name: credentials}
        stringData: {password: first-swordfish}
      secretData: {token: second-swordfish}
    options:
      provider: ${late}
  imported:
    type: kubeawait:index:Object
    properties:
      manifest:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: theirs}
    options:
      provider: ${late}
      import: apiVersion=v1,kind=ConfigMap,name=theirs
