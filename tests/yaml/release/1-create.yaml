# The test writes the two files. A secret makes the third text secret as a whole.
name: release
runtime: yaml
resources:
  app:
    type: kubeawait:index:Release
    properties:
      name: app
      failFast: 1s
      manifests:
        - fn::readFile: ./first.yaml
        - fn::readFile: ./second.yaml
        - fn::secret: '{apiVersion: v1, kind: ConfigMap, metadata: {name: motto}, data: {motto: "DATABASE_URL is not set"}}'
outputs:
  address: ${app.addresses["Service/web"][0]}
  web: ${app.objects["Deployment/web"].kind} is ${app.objects["Deployment/web"].state}
