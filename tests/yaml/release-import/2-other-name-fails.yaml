# Both the resource and the release get another name, and the wait fails.
name: release-import
runtime: yaml
resources:
  moved:
    type: kubeawait:index:Release
    properties:
      name: renamed
      waitFor: condition=Never
      timeout: 1s
      manifests:
        - "{apiVersion: v1, kind: ConfigMap, metadata: {name: app}, data: {colour: black}}"
    options:
      aliases: ["urn:pulumi:test::release-import::kubeawait:index:Release::app"]
