#!/bin/sh
# `make demo-pulumi`: plays the programs in tests/yaml/deployment on a throw-away cluster,
# with a throw-away Pulumi home and backend.
set -eu
cd "$(dirname "$0")/.."

if [ "${1:-}" != play ]; then
  make --no-print-directory sandbox
  go build -C provider/pulumi -ldflags '-s -w -X main.version=0.0.0-demo' -o "$PWD/bin/demo/" ./cmd/pulumi-resource-kubeawait
  exec bin/sandbox run pulumi -- scripts/demo-pulumi.sh play
fi

. scripts/in-sandbox.sh

programs=$PWD/tests/yaml/deployment
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
mkdir -p "$work/home/plugins/resource-kubeawait-v0.0.0-demo"
cp bin/demo/pulumi-resource-kubeawait "$work/home/plugins/resource-kubeawait-v0.0.0-demo/"
cd "$work"
export PULUMI_HOME="$work/home" PULUMI_BACKEND_URL="file://$work" PULUMI_CONFIG_PASSPHRASE=demo PULUMI_STACK=demo \
  PULUMI_SKIP_UPDATE_CHECK=true PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true

# step OUTCOME PROGRAM VERB TITLE runs pulumi, which has to succeed or fail as OUTCOME says.
step() {
  cp "$programs/$2.yaml" Pulumi.yaml
  printf '\n# %s (%s.yaml)\n$ pulumi %s\n' "$4" "$2" "$3"
  outcome=succeed
  pulumi "$3" --yes --skip-preview || outcome=fail
  if [ "$outcome" != "$1" ]; then
    echo "demo: pulumi $3 was meant to $1" >&2
    exit 1
  fi
}

cp "$programs/1-create.yaml" Pulumi.yaml
pulumi stack init demo --non-interactive
step succeed 1-create up 'Create a Deployment'
step succeed 2-update up 'Update it to an image that starts slowly'
step fail 3-broken up 'Update it to an image that does not exist'
step succeed 4-repair up 'Repair it'
step succeed 4-repair destroy 'Delete it, and wait until its pods are gone'
