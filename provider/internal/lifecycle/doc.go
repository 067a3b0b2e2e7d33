// Package lifecycle holds the decisions that the Pulumi and Terraform providers share:
// whose an object is, what an update leaves as it is, and which replacements are refused.
// It makes no requests, and knows neither host.
package lifecycle
