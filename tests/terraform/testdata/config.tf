variable "name" { default = "app" }
variable "colour" { default = "blue" }
variable "config_path" {
  type    = string
  default = null
}

variable "rules" {
  type    = string
  default = null
}

provider "kubeawait" {
  rules       = var.rules
  config_path = var.config_path
  namespace   = var.namespace
}

resource "kubeawait_object" "app" {
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = var.name }
    data       = tomap({ colour = var.colour })
  }
  force_conflicts = var.force
  timeouts {
    update = var.timeout
    delete = var.timeout
  }
  lifecycle {
    create_before_destroy = false
  }
}
