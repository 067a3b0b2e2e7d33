package sandbox

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/tests/sandbox/programs"
)

// RunOperator runs one of the operators of package programs, with all permissions, until the test ends.
// Install its programs.CRDs first. If the test fails, it shows the end of the operator's log.
func (c *Cluster) RunOperator(t testing.TB, name string) {
	t.Helper()
	var args []string
	if name == programs.PrometheusOperator {
		args = []string{"--web.listen-address=" + address(0)} // its only listener, which cannot be turned off
	}
	operator, err := c.startProcess(t.Context(), name, args, "KUBECONFIG="+c.Kubeconfig)
	require.NoError(t, err)
	t.Cleanup(func() {
		select {
		case err := <-operator.exited:
			t.Errorf("%s exited early: %v", name, err)
		default:
			operator.kill()
		}
		if t.Failed() {
			t.Logf("the log of %s ends:\n%s", name, operator.logTail())
		}
	})
}
