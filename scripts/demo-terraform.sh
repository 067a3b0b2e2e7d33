#!/bin/sh
# `make demo-terraform`: OpenTofu rolls out an app on a throw-away cluster, breaks it and repairs it.
set -eu
cd "$(dirname "$0")/.."

if [ "${1:-}" != steps ]; then
  go -C provider/terraform build -o ../../bin/ ./cmd/terraform-provider-kubeawait
  go -C tests build -o ../bin/ ./sandbox/cmd/sandbox
  exec bin/sandbox run tofu -- scripts/demo-terraform.sh steps
fi
. scripts/in-sandbox.sh

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
cp examples/terraform/main.tf "$work"
# A mirror that holds only the fresh build, so that init needs no network.
mirror=$work/mirror/registry.opentofu.org/kubeawait/kubeawait/0.0.1/$(go env GOOS)_$(go env GOARCH)
mkdir -p "$mirror"
cp bin/terraform-provider-kubeawait "$mirror"
cd "$work"
printf 'provider_installation {\n  filesystem_mirror {\n    path = "%s/mirror"\n  }\n}\n' "$work" >tofurc
export TF_CLI_CONFIG_FILE="$work/tofurc" TF_INPUT=0 TF_IN_AUTOMATION=1 CHECKPOINT_DISABLE=1
[ -t 1 ] || export TF_CLI_ARGS=-no-color
tofu init >/dev/null

# step STATUS TITLE ARG... runs tofu, which has to exit with STATUS. It leaves out the
# attributes of each planned change, which would bury the story.
step() {
  want=$1 title=$2
  shift 2
  printf '\n# %s\n$ tofu %s\n' "$title" "$*"
  { tofu "$@" 2>&1 && echo 0 >status || echo $? >status; } | awk '
    /used the selected providers/ { planning = 1 }
    /Plan:/ { planning = 0 }
    /[a-z]/ && !/Refreshing state/ && (!planning || / will be /) { print; fflush() }'
  echo "exit status $(cat status)"
  if [ "$(cat status)" -ne "$want" ]; then
    echo "demo: wanted exit status $want" >&2
    exit 1
  fi
}

broken=image=registry.example/crash-loop:2
step 0 'Roll out a Deployment' apply -auto-approve
step 0 'A second plan is empty' plan -detailed-exitcode
step 1 'Update it to an image that crashes' apply -auto-approve -var $broken
step 2 'The failure is remembered: the next run would await again, in place' plan -detailed-exitcode -var $broken
step 0 'Revert' apply -auto-approve
step 0 'Destroy it, and wait until its pods are gone' destroy -auto-approve
