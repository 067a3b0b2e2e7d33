variable "kubeconfig" { type = string }
variable "known" { type = string }
variable "late" { type = string }
variable "revision" { default = 1 }

# Their outputs are unknown in a plan that changes them.
resource "terraform_data" "cluster" { input = var.kubeconfig }
resource "terraform_data" "late" { input = var.late }
resource "terraform_data" "name" { input = { name = "app", revision = var.revision } }

provider "kubeawait" {
  config_path = terraform_data.cluster.output
  namespace   = var.namespace
}

resource "kubeawait_release" "app" {
  name      = terraform_data.name.output.name
  manifests = [var.known, null, terraform_data.late.output]
}
