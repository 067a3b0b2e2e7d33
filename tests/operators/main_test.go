//go:build operators

// Package operators tests package apply against real operators, which run on one sandbox.
// Building them takes minutes, so only `make test-operators` runs these tests.
package operators

import (
	"os"
	"testing"

	"github.com/kubeawait/kubeawait/tests/sandbox"
	"github.com/kubeawait/kubeawait/tests/sandbox/programs"
)

var cluster *sandbox.Cluster

func TestMain(m *testing.M) {
	os.Exit(sandbox.Main(m, &cluster, programs.CertManager, programs.JobSet, programs.PrometheusOperator))
}
