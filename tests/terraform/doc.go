// Package terraform tests the provider through a real host: tofu, or terraform under `make test-terraform`.
// Each test runs a configuration from testdata in steps, and checks the cluster itself after each.
package terraform
