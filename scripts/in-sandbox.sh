# Sourced by the scripts that write to a cluster, so that none runs against the user's own.
case ${KUBECONFIG:-} in
*/kubeawait-sandbox-*) ;;
*) echo "$0 only runs against the sandbox: see make help" >&2; exit 2 ;;
esac
