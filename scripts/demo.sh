#!/bin/sh
# The steps of `make demo`, which runs this against a throw-away cluster.
set -eu
cd "$(dirname "$0")/.."
. scripts/in-sandbox.sh

# step STATUS TITLE ARG... runs kubeawait, which has to exit with STATUS.
step() {
  want=$1 title=$2 status=0
  shift 2
  printf '\n# %s\n$ kubeawait %s\n' "$title" "$*"
  bin/kubeawait "$@" || status=$?
  echo "exit status $status"
  if [ "$status" -ne "$want" ]; then
    echo "demo: wanted exit status $want" >&2
    exit 1
  fi
}

step 0 'Roll out a Deployment and a DaemonSet' apply -f examples/demo/app.yaml --timeout 2m
step 1 'Update the Deployment to an image that crashes' apply -f examples/demo/broken.yaml
step 0 'Delete both, and wait until they are gone' delete -f examples/demo/app.yaml --timeout 2m
