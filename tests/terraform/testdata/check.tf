variable "defined" { default = ["size"] }
variable "used" { default = "size" }
variable "data" { default = "data" }
variable "no_check" { default = false }

locals { inner = "${var.namespace}-inner" }

provider "kubeawait" {
  namespace = var.namespace
  no_check  = var.no_check
}

resource "terraform_data" "late" { input = var.data }

resource "kubeawait_object" "app" {
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "app", namespace = local.inner, labels = { late = terraform_data.late.output } }
    (var.data) = { colour = "blue" }
  }
}

resource "kubeawait_object" "definition" {
  manifest = {
    apiVersion = "apiextensions.k8s.io/v1"
    kind       = "CustomResourceDefinition"
    metadata   = { name = "widgets.${var.namespace}.example.com" }
    spec = {
      group = "${var.namespace}.example.com"
      scope = "Namespaced"
      names = { kind = "Widget", plural = "widgets" }
      versions = [{
        name    = "v1"
        served  = true
        storage = true
        schema  = { openAPIV3Schema = { type = "object", properties = { for name in var.defined : name => { type = "integer" } } } }
      }]
    }
  }
}

resource "kubeawait_object" "widget" {
  manifest   = { apiVersion = "${var.namespace}.example.com/v1", kind = "Widget", metadata = { name = "app" }, (var.used) = 1 }
  skip       = true
  depends_on = [kubeawait_object.definition]
}

# It comes last, so the ConfigMap has to wait for it.
resource "kubeawait_object" "namespace" {
  manifest   = { apiVersion = "v1", kind = "Namespace", metadata = { name = local.inner } }
  depends_on = [kubeawait_object.widget]
}
