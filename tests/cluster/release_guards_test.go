package cluster

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/apply"
)

func TestReleaseSparesAnotherObjectOfTheSameName(t *testing.T) {
	for name, remove := range removers {
		t.Run(name, func(t *testing.T) {
			d := newDeployer(t)
			object := configMap("object", "")
			d.applies(d.options("r"), object)
			original := d.live(object)
			configMaps := cluster.Dynamic.Resource(object.GroupVersionKind().GroupVersion().WithResource("configmaps")).Namespace(d.namespace)

			// The copy has the release's annotations and managed fields, as after a restore from a backup.
			restore := func() {
				assert.NoError(t, configMaps.Delete(d.ctx(), "object", metav1.DeleteOptions{}))
				restored := original.DeepCopy()
				restored.SetUID("")
				restored.SetResourceVersion("")
				_, err := configMaps.Create(d.ctx(), restored, metav1.CreateOptions{})
				assert.NoError(t, err)
			}
			require.NoError(t, remove(d.ctx(), interruptedBefore(d, http.MethodDelete, "/object", restore)))
			live := d.live(object)
			require.NotNil(t, live)
			assert.NotEqual(t, original.GetUID(), live.GetUID())
			assert.Nil(t, live.GetDeletionTimestamp())
		})
	}
}

func TestReleaseDeletesNothingIfTheListOfPodsFails(t *testing.T) {
	for name, remove := range removers {
		t.Run(name, func(t *testing.T) {
			d := newDeployer(t)
			object := configMap("object", "")
			d.applies(d.options("r"), object)
			broken := d.tapped(func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
				if strings.HasSuffix(request.URL.Path, "/pods") {
					request = request.Clone(request.Context())
					request.URL.RawQuery = "continue=nonsense" // a 400, which is not retried
				}
				return next.RoundTrip(request)
			})
			require.ErrorIs(t, remove(d.ctx(), broken), apply.ErrRefused)
			require.NotNil(t, d.live(object))
			assert.Nil(t, d.live(object).GetDeletionTimestamp())

			require.NoError(t, remove(d.ctx(), d))
			assert.Nil(t, d.live(object), "the inventory must still have listed it")
		})
	}
}
