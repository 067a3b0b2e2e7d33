#!/bin/sh
# Writes the Terraform provider's registry pages: registry-docs.sh PLUGINS FOLDER
# PLUGINS is the folder that holds the built provider. FOLDER holds examples/ and templates/, and receives docs/.
set -eu

plugins=$(CDPATH='' cd "${1:?the folder of the built provider}" && pwd)
folder=$(CDPATH='' cd "${2:?the folder of examples/ and templates/}" && pwd)
cd "$(dirname "$0")/.."
tofu=$(go -C tests run ./cmd/fetch tofu)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
printf 'terraform {\n  required_providers {\n    kubeawait = { source = "kubeawait/kubeawait" }\n  }\n}\n' >"$work/main.tf"
printf 'provider_installation {\n  dev_overrides {\n    "kubeawait/kubeawait" = "%s"\n  }\n}\n' "$plugins" >"$work/tofurc"
export TF_CLI_CONFIG_FILE="$work/tofurc" CHECKPOINT_DISABLE=1
"$tofu" -chdir="$work" providers schema -json >"$work/tofu.json"

# tfplugindocs finds a provider only under its bare name, or in HashiCorp's namespace.
sed 's|"registry.opentofu.org/kubeawait/kubeawait"|"kubeawait"|' "$work/tofu.json" >"$work/schema.json"

# Without --providers-schema, it would download and run Terraform.
scripts/tool.sh tfplugindocs generate --providers-schema "$work/schema.json" --provider-name kubeawait --provider-dir "$folder" >/dev/null
