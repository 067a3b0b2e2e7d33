variable "revision" { default = 1 }

provider "kubeawait" {
  namespace = var.namespace
  fail_fast = "1s"
}

resource "kubeawait_wait" "chart" {
  helm_release = "app"
  triggers     = var.revision
}

resource "kubeawait_wait" "labelled" {
  api_version = "apps/v1"
  kind        = "Deployment"
  selector    = "app in (app, other)"
  timeout     = var.timeout
}

output "address" { value = kubeawait_wait.chart.addresses["Service/app"][0] }
