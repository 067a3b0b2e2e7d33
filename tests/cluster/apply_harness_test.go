package cluster

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
)

// deployer uses package apply in a namespace of its own.
type deployer struct {
	*testing.T
	*apply.Client
	namespace string
}

type manifestList = []*unstructured.Unstructured

func newDeployer(t *testing.T) deployer {
	t.Parallel()
	return deployer{T: t, namespace: cluster.Namespace(t)}.as(cluster.Config)
}

func (d deployer) as(config *rest.Config) deployer {
	var err error
	d.Client, err = apply.New(config)
	require.NoError(d, err)
	return d
}

// tapped returns a deployer whose requests pass through tap, which may send them on.
func (d deployer) tapped(tap func(*http.Request, http.RoundTripper) (*http.Response, error)) deployer {
	config := rest.CopyConfig(cluster.Config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return deployerTap{tap, next} })
	return d.as(config)
}

type deployerTap struct {
	tap  func(*http.Request, http.RoundTripper) (*http.Response, error)
	next http.RoundTripper
}

func (t deployerTap) RoundTrip(r *http.Request) (*http.Response, error) { return t.tap(r, t.next) }

func (d deployer) ctx() context.Context {
	ctx, cancel := context.WithTimeout(d.Context(), 3*time.Minute)
	d.Cleanup(cancel)
	return ctx
}

// object is [flowManifest], in which NS stands for the namespace.
func (d deployer) object(format string, args ...any) *unstructured.Unstructured {
	return flowManifest("%s", strings.ReplaceAll(fmt.Sprintf(format, args...), "NS", d.namespace))
}

// live returns the object as the cluster has it, or nil.
func (d deployer) live(object *unstructured.Unstructured) *unstructured.Unstructured {
	d.Helper()
	ref := await.RefOf(object)
	ref.Namespace = d.namespace
	live, err := d.Get(d.ctx(), ref)
	require.NoError(d, err)
	return live
}

// edit patches a ConfigMap, Secret or Deployment as another manager.
func (d deployer) edit(object *unstructured.Unstructured, manager, patch string, subresource ...string) {
	d.Helper()
	resource := object.GroupVersionKind().GroupVersion().WithResource(strings.ToLower(object.GetKind()) + "s")
	_, err := cluster.Dynamic.Resource(resource).Namespace(d.namespace).
		Patch(d.ctx(), object.GetName(), types.MergePatchType, []byte(patch), metav1.PatchOptions{FieldManager: manager}, subresource...)
	require.NoError(d, err)
}

func (d deployer) options(release string) apply.Options {
	return apply.Options{Namespace: d.namespace, Release: release}
}

// pruning returns the options that prune the release "r".
func (d deployer) pruning() apply.Options {
	return apply.Options{Namespace: d.namespace, Release: "r", Prune: true}
}

// applies returns "name action" for each item of a successful apply.
func (d deployer) applies(options apply.Options, manifests ...*unstructured.Unstructured) []string {
	d.Helper()
	return d.actions(d.Apply(d.ctx(), manifests, options))
}

func (d deployer) actions(report apply.Report, err error) (actions []string) {
	d.Helper()
	require.NoError(d, err)
	for _, item := range report.Items {
		actions = append(actions, strings.TrimSpace(item.Ref.Name+" "+string(item.Action)))
	}
	return actions
}

// outdated returns "name: why" for each outdated object.
func (d deployer) outdated(options apply.Options, manifests ...*unstructured.Unstructured) (found []string) {
	d.Helper()
	report, err := d.Status(d.ctx(), manifests, options)
	for _, item := range report.Items {
		if item.Outdated {
			found = append(found, item.Ref.Name+": "+item.Why)
		}
	}
	if found == nil {
		require.NoError(d, err)
	} else {
		require.ErrorIs(d, err, apply.ErrOutdated)
	}
	return found
}

// leftovers lists the ConfigMaps, Secrets and Deployments in the namespace.
func (d deployer) leftovers() (names []string) {
	d.Helper()
	for _, name := range []string{"cm", "secrets", "deploy"} {
		kind, err := d.Resolve(d.ctx(), name)
		require.NoError(d, err)
		refs, err := d.Select(d.ctx(), kind, apply.SelectOptions{Namespace: d.namespace})
		require.NoError(d, err)
		for _, ref := range refs {
			if ref.Name != "kube-root-ca.crt" {
				names = append(names, ref.Name)
			}
		}
	}
	return names
}
