# kept-v2.state.json is what release 0.2.0 stored for this configuration. Every later
# release must open it. Change neither: for a new schema version, add another pair.

provider "kubeawait" {
  namespace = "kept"
}

resource "kubeawait_release" "app" {
  name             = "kept"
  create_namespace = true
  take_ownership   = false
  no_hooks         = false
  no_check         = true
  manifests = [
    "{apiVersion: v1, kind: Service, metadata: {name: kept}, spec: {ports: [{port: 80}]}}",
    "{apiVersion: v1, kind: ConfigMap, metadata: {name: kept}, data: {colour: blue}}",
    "{apiVersion: v1, kind: ConfigMap, metadata: {name: hook, annotations: {helm.sh/hook: pre-upgrade}}}",
  ]
  timeouts {
    delete = "2m"
  }
}

resource "kubeawait_object" "secret" {
  manifest    = { apiVersion = "v1", kind = "Secret", metadata = { name = "kept" } }
  secret_data = { password = "not-a-real-one" }
  no_check    = true
}

resource "kubeawait_wait" "one" {
  api_version = "v1"
  kind        = "Service"
  name        = "app"
}

resource "kubeawait_wait" "labelled" {
  kind     = "services"
  selector = "app=app"
}

resource "kubeawait_wait" "chart" {
  helm_release = "app"
  triggers     = 1
}
