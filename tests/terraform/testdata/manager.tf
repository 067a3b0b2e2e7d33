variable "data" { type = map(string) }
variable "managers" { default = {} }

provider "kubeawait" {
  namespace     = var.namespace
  field_manager = lookup(var.managers, "provider", null)
}

resource "kubeawait_object" "app" {
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "app", annotations = { "pulumi.com/patchFieldManager" = lookup(var.managers, "annotation", null) } }
    data       = var.data
  }
  field_manager = lookup(var.managers, "resource", null)
}
