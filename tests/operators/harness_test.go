//go:build operators

package operators

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/manifest"
	"github.com/kubeawait/kubeawait/tests/sandbox"
	"github.com/kubeawait/kubeawait/tests/sandbox/programs"
)

// A deployer applies manifests in a namespace of its own.
type deployer struct {
	*testing.T
	client    *apply.Client
	namespace string
}

func newDeployer(t *testing.T) deployer {
	client, err := apply.New(cluster.Config)
	require.NoError(t, err)
	return deployer{T: t, client: client, namespace: cluster.Namespace(t)}
}

// withOperator installs the operator's CRDs, starts it, and runs the tests in parallel.
func withOperator(t *testing.T, operator string, tests map[string]func(deployer)) {
	t.Parallel()
	dir, err := programs.CRDs(t.Context(), operator)
	require.NoError(t, err)
	crds, err := manifest.Load([]string{dir}, manifest.Options{})
	require.NoError(t, err)
	for _, crd := range crds {
		_, found, _ := unstructured.NestedFieldNoCopy(crd.Object, "spec", "conversion", "webhook")
		require.False(t, found, "the API server would dial the conversion webhook of %s", crd.GetName())
	}
	_, err = newDeployer(t).applyObjects(crds)
	require.NoError(t, err)

	cluster.RunOperator(t, operator)
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(newDeployer(t))
		})
	}
}

func (d deployer) applyObjects(objects []manifest.Object) (apply.Report, error) {
	var manifests []*unstructured.Unstructured
	for _, object := range objects {
		manifests = append(manifests, object.Unstructured)
	}
	return d.client.Apply(d.Context(), manifests, apply.Options{
		Namespace: d.namespace,
		Await:     []await.Option{await.Timeout(3 * time.Minute)},
	})
}

// apply applies the YAML documents together, and returns the result for the last.
func (d deployer) apply(documents ...string) (await.Result, error) {
	d.Helper()
	objects, err := manifest.Read(strings.NewReader(strings.Join(documents, "\n---\n")), "the test's manifests")
	require.NoError(d, err)
	report, err := d.applyObjects(objects)
	require.Len(d, report.Items, len(documents), "%v", err)
	result := report.Items[len(documents)-1].Result
	if result.Object != nil {
		d.Logf("%s is %s after %s: %s\nstatus: %v", result.Ref, result.State, result.Elapsed, result.Message, result.Object.Object["status"])
	}
	return result, err
}

// ready requires that the apply succeeds, and that the rule finds the last object ready with no warning.
func (d deployer) ready(rule string, documents ...string) {
	d.Helper()
	result, err := d.apply(documents...)
	require.NoError(d, err)
	require.Equal(d, awaiters.Ready, result.State)
	assert.Equal(d, rule, result.Rule)
	assert.Empty(d, result.Warnings)
}

// fails requires that the object fails, rather than times out, and returns why.
func (d deployer) fails(document string) *await.Error {
	d.Helper()
	_, err := d.apply(document)
	var failure *await.Error
	require.ErrorAs(d, err, &failure)
	d.Log(failure.Explain())
	require.ErrorIs(d, failure, await.ErrFailed)
	return failure
}

// showsCrash requires that the failure has the exit code and the log of the sandbox's crashing container.
func (d deployer) showsCrash(failure *await.Error) {
	d.Helper()
	require.Contains(d, failure.Explain(), "exit code 1")
	require.Contains(d, failure.Explain(), sandbox.CrashLog)
}
