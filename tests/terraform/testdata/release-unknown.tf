variable "kubeconfig" { type = string }
variable "known" { type = string }
variable "late" { type = string }

# Their outputs are unknown in a plan that changes them.
resource "terraform_data" "cluster" { input = var.kubeconfig }
resource "terraform_data" "late" { input = { text = var.late, name = "app" } }

provider "kubeawait" {
  config_path = terraform_data.cluster.output
  namespace   = var.namespace
}

resource "kubeawait_release" "app" {
  name      = terraform_data.late.output.name
  manifests = [var.known, null, terraform_data.late.output.text]
}
