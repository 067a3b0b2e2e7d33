variable "release" { default = "1" }
variable "password" { default = "first" }

provider "kubeawait" {
  namespace       = var.namespace
  force_conflicts = true
  skip            = true
}

locals {
  secrets = { for name in ["whole", "key", "inline", "all", "sealed", "output"] : name => {
    apiVersion = "v1"
    kind       = "Secret"
    metadata   = { name = name, labels = { release = var.release } }
  } }
}

resource "kubeawait_object" "app" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "app" }
    spec = {
      replicas = 1
      selector = { matchLabels = { app = "app" } }
      template = {
        metadata = { labels = { app = "app", release = var.release } }
        spec     = { containers = [{ name = "app", image = var.image }] }
      }
    }
  }
  lifecycle { ignore_changes = [manifest.spec.replicas, manifest.spec.template.spec.containers[0].image] }
}

resource "kubeawait_object" "whole" {
  manifest    = local.secrets.whole
  secret_data = var.password == null ? null : { password = var.password }
  lifecycle { ignore_changes = [secret_data] }
}

resource "kubeawait_object" "key" {
  manifest    = local.secrets.key
  secret_data = { password = var.password, release = var.release }
  lifecycle { ignore_changes = [secret_data["password"]] }
}

resource "kubeawait_object" "inline" {
  manifest = merge(local.secrets.inline, { stringData = { password = coalesce(var.password, "none") } })
  lifecycle { ignore_changes = [manifest.stringData] }
}

resource "kubeawait_object" "all" {
  manifest    = merge(local.secrets.all, { immutable = true })
  secret_data = { password = var.password }
  lifecycle { ignore_changes = all }
}

resource "kubeawait_object" "sealed" {
  manifest = merge(local.secrets.sealed, { immutable = true, stringData = { password = "first" } })
  lifecycle { ignore_changes = [secret_data] }
}

resource "kubeawait_object" "output" {
  manifest = merge(local.secrets.output, { stringData = { release = var.release } })
  lifecycle { ignore_changes = [secret_data] }
}
