#!/bin/sh
# Runs a tool at its pinned version: tool.sh golangci-lint|actionlint|tfplugindocs [ARG...]
# The first run installs it in the user's cache: from conda-forge if that has it and micromamba is on PATH, else with Go.
set -eu

name=${1:?golangci-lint, actionlint or tfplugindocs}
shift
on_conda=true
case $name in
golangci-lint) version=2.12.2 package=github.com/golangci/golangci-lint/v2/cmd/golangci-lint ;;
actionlint) version=1.7.12 package=github.com/rhysd/actionlint/cmd/actionlint ;;
tfplugindocs) version=0.25.0 package=github.com/hashicorp/terraform-plugin-docs/cmd/tfplugindocs on_conda=false ;;
*) echo "tool.sh: unknown tool $name: want golangci-lint, actionlint or tfplugindocs" >&2; exit 2 ;;
esac

# golangci-lint cannot read the standard library of a Go newer than the one that built it.
conda_go=go1.26
go=$(go env GOVERSION | grep -o 'go1\.[0-9]*' | head -n 1)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/kubeawait
dir=$cache/tools/$name-$version-$go

# golangci-lint caches findings by a package's contents, yet stores them with absolute paths. Those of
# another checkout would slip past the path rules of .golangci.yml, so each checkout has its own cache.
checkout=$(CDPATH='' cd "$(dirname "$0")/.." && pwd | cksum | cut -d ' ' -f 1)
export GOLANGCI_LINT_CACHE="$cache/lint/$checkout"

if [ ! -x "$dir/$name" ]; then
  echo "installing $name $version. This happens once; it is kept in $dir" >&2
  mkdir -p "$dir"
  draft=$(mktemp -d "$dir/partial.XXXXXX")
  trap 'rm -rf "$draft"' EXIT
  trap 'exit 130' INT TERM
  if $on_conda && [ "$go" = $conda_go ] && command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --prefix "$draft/env" --override-channels --channel conda-forge "$name=$version" >&2
  else
    GOBIN=$draft/env/bin GOOS='' GOARCH='' go install "$package@v$version"
  fi
  mv "$draft/env/bin/$name" "$dir/$name"
  rm -rf "$draft"
fi
exec "$dir/$name" "$@"
