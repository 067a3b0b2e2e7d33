terraform {
  required_providers {
    kubeawait = { source = "kubeawait/kubeawait" }
  }
}

provider "kubeawait" {
  # The provider never picks up KUBECONFIG or ~/.kube/config by itself.
  config_path    = "~/.kube/config"
  config_context = "staging"

  # Defaults for every resource.
  namespace = "shop"
  timeout   = "5m"
}
