#!/bin/sh
# Plays the comparison of docs/comparison.md, and prints a row for each case and tool. Run it with `make compare`.
# Each run installs a healthy chart in a namespace of its own, and then upgrades it. Each tool gets the same time.
set -eu
cd "$(dirname "$0")/.."
. scripts/in-sandbox.sh
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
PATH=$PWD/bin:$PATH
limit=60s

mkdir -p "$work/chart/templates"
cp examples/chart/Chart.yaml examples/chart/values.yaml "$work/chart"
sed -e '/readinessProbe:/i\
          {{- if not .Values.noProbe }}' -e '/httpGet:/a\
          {{- end }}' examples/chart/templates/web.yaml >"$work/chart/templates/web.yaml"

# upgrade TOOL NAMESPACE VALUES
upgrade() {
  case $1 in
  helm) helm upgrade shop "$work/chart" -n "$2" --set "$3" --wait --timeout $limit ;;
  kubectl) helm upgrade shop "$work/chart" -n "$2" --set "$3" && kubectl -n "$2" rollout status deploy/web --timeout $limit ;;
  kubeawait) helm upgrade shop "$work/chart" -n "$2" --set "$3" && kubeawait wait -n "$2" --helm-release shop --timeout $limit ;;
  esac
}

# play_with TOOL CASE VALUES CAUSE [COMMAND]. CAUSE matches an output that names the cause.
# COMMAND is for kubectl, and someone else runs it 8 s after the upgrade has begun.
play_with() {
  namespace=case-$cases-$1 output=$work/$1.log
  kubectl create namespace "$namespace" >/dev/null
  helm install shop "$work/chart" -n "$namespace" --wait >/dev/null
  [ -z "${5:-}" ] || (sleep 8 && kubectl -n "$namespace" $5 >/dev/null 2>&1) &
  began=$(date +%s) outcome=succeeds
  upgrade "$1" "$namespace" "$3" >"$output" 2>&1 || outcome=fails
  if [ "$outcome" = fails ] && grep -qiE "$4" "$output"; then outcome='fails, and names the cause'; fi
  printf '%-14s %-10s %3d s  %s\n' "$2" "$1" $(($(date +%s) - began)) "$outcome"
  grep -i -m 1 '^error' "$output" | sed 's/^/    /'
  wait
}

# play runs a case with all tools at once.
play() {
  cases=$((${cases:-0} + 1))
  for tool in helm kubectl kubeawait; do
    play_with $tool "$@" >"$work/$tool.row" &
  done
  wait
  cat "$work/helm.row" "$work/kubectl.row" "$work/kubeawait.row"
}

helm version --short
kubectl version
play healthy web=registry.example/slow:2 '^$'
play no-probe web=registry.example/slow:2,noProbe=true '^$'
play crash-loop web=registry.example/crash-loop:2 'crash|exit code'
play missing-image web=registry.example/image-not-found:2 'be pulled|ErrImagePull|ImagePullBackOff'
play never-ready web=registry.example/never-ready:2 'probe'
play rolled-back web=registry.example/never-ready:2 'supersed|someone' 'rollout undo deploy/web'
