// Package modules tests what linking kubeawait does to another Go module, on scratch modules that
// reach this checkout through replace directives. It also keeps our own modules on shared versions.
package modules
