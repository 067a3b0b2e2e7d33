#!/bin/sh
# Has the installed command and both installed providers each roll out a Deployment. $1 begins their names.
set -eux
cd "$(mktemp -d "$HOME/rollouts.XXXXXX")"

for host in command pulumi tofu; do
  kubectl create deployment "$1-$host" --image registry.example/slow:1 --dry-run=client -o yaml >for-$host.yaml
done
# The pod takes seconds to start, so it is available only if the host has waited.
is_available() { [ "$(kubectl get deployment "$1" -o 'jsonpath={.status.availableReplicas}')" = 1 ]; }

kubeawait apply -f for-command.yaml
is_available "$1-command"

cat >Pulumi.yaml <<END
name: $1
runtime: yaml
resources:
  app:
    type: kubeawait:index:Release
    properties:
      name: $1-pulumi
      manifests: [{fn::readFile: ./for-pulumi.yaml}]
END
pulumi stack init test
pulumi up --yes --skip-preview
is_available "$1-pulumi"

cat >main.tf <<END
terraform {
  required_providers { kubeawait = { source = "kubeawait/kubeawait" } }
}
provider "kubeawait" {
  config_path = "~/.kube/config"
  namespace   = "$(kubectl config view --minify -o 'jsonpath={..namespace}')"
}
resource "kubeawait_object" "app" { manifest = yamldecode(file("for-tofu.yaml")) }
END
tofu init
tofu apply -auto-approve
is_available "$1-tofu"
