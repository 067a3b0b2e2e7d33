package object

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle/wait"
)

const configMap = `apiVersion: v1, kind: ConfigMap, `

var hosts = map[string]lifecycle.Host{"Pulumi": {RecordsHolders: true, ValidatesStored: true}, "Terraform": {}}

// fakeCluster is an API server in memory that holds the ConfigMap shop/app, and never changes it but to delete it.
type fakeCluster struct {
	live *unstructured.Unstructured
	// fail has the status with which to answer each method. A PATCH takes patchTakes.
	fail       map[string]int
	patchTakes time.Duration
	// silent answers nothing. Until namespaceDue, the namespace does not exist.
	silent       bool
	namespaceDue time.Time

	deleted  bool
	warnings []string
}

func (c *fakeCluster) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	w.Header().Set("Content-Type", "application/json")
	status := func(code int, reason string) {
		w.WriteHeader(code)
		fmt.Fprintf(w, `{"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": %d, "reason": %q,
			"message": "configmaps \"app\" not found", "details": {"name": "app", "kind": "configmaps"}}`, code, reason)
	}
	if c.silent {
		<-r.Context().Done()
		return nil, r.Context().Err()
	}
	if r.Method == http.MethodPatch {
		select {
		case <-time.After(c.patchTakes):
		case <-r.Context().Done():
			return nil, r.Context().Err()
		}
	}
	switch {
	case r.URL.Path == "/api/v1":
		fmt.Fprint(w, `{"kind": "APIResourceList", "groupVersion": "v1",
			"resources": [{"name": "configmaps", "kind": "ConfigMap", "namespaced": true}]}`)
	case !strings.HasSuffix(r.URL.Path, "/app"): // so that a wait polls
		status(http.StatusForbidden, "Forbidden")
	case r.Method == http.MethodPatch && time.Now().Before(c.namespaceDue):
		w.WriteHeader(http.StatusNotFound)
		fmt.Fprint(w, `{"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": 404, "reason": "NotFound", "message": "namespaces \"shop\" not found"}`)
	case c.fail[r.Method] != 0:
		status(c.fail[r.Method], "")
	case c.deleted:
		status(http.StatusNotFound, "NotFound")
	default:
		c.deleted = r.Method == http.MethodDelete
		_, _ = io.WriteString(w, asJSON(c.live.Object))
	}
	return w.Result(), nil
}

// onEachHost runs a test on fake time, with a stored resource whose object is in the cluster.
func onEachHost(t *testing.T, test func(t *testing.T, cluster *fakeCluster, op lifecycle.Operation, r Resource)) {
	for name, host := range hosts {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				cluster := &fakeCluster{live: parse(t, configMap+`metadata: {namespace: shop, name: app, uid: "1", resourceVersion: "1",
					managedFields: [`+applies(apply.DefaultFieldManager, `"f:data": {}`)+`]}, data: {a: b}`)}
				r := Resource{Manifest: parse(t, configMap+`metadata: {name: app}, data: {a: b}`), Ref: await.RefOf(cluster.live), UID: "1"}
				if host.RecordsHolders {
					r.Holder = NewHolder("urn")
					withHolder(cluster.live, r.Holder)
				}
				client, err := apply.New(&rest.Config{Host: "http://127.0.0.1:1", Transport: cluster})
				require.NoError(t, err)
				test(t, cluster, lifecycle.Operation{
					Client: &lifecycle.Client{Host: host, Cluster: client, Namespace: "shop"},
					Warn:   func(summary, detail string) { cluster.warnings = append(cluster.warnings, summary+": "+detail) },
				}, r)
			})
		})
	}
}

func annotate(t *testing.T, object *unstructured.Unstructured, key, value string) {
	require.NoError(t, unstructured.SetNestedField(object.Object, value, "metadata", "annotations", key))
}

func noneUnchanged(string) (Resource, bool) { return Resource{}, false }

func TestOneTimeoutCoversTheWriteAndTheWait(t *testing.T) {
	onEachHost(t, func(t *testing.T, cluster *fakeCluster, op lifecycle.Operation, r Resource) {
		cluster.patchTakes, op.Timeout = 40*time.Second, time.Minute
		r.Settings = lifecycle.Settings{"wait-for": "condition=Never", "timeout": "1h"}
		began := time.Now()
		outcome, err := Update(t.Context(), op, r, r, Ignored{})
		require.ErrorIs(t, err, await.ErrTimeout)
		assert.True(t, outcome.Written)
		assert.Equal(t, time.Minute, time.Since(began))
	})
}

func TestOnlyAnUnansweredWriteIsUncertain(t *testing.T) {
	onEachHost(t, func(t *testing.T, cluster *fakeCluster, op lifecycle.Operation, r Resource) {
		op.Timeout = time.Minute
		for code, uncertain := range map[int]bool{http.StatusBadGateway: true, http.StatusUnprocessableEntity: false} {
			cluster.fail = map[string]int{http.MethodPatch: code}
			outcome, err := Update(t.Context(), op, r, r, Ignored{})
			require.Error(t, err)
			assert.False(t, outcome.Written)
			assert.Equal(t, uncertain, outcome.Uncertain, code)
		}
	})
}

func TestRefreshOutlastsADryRunThatKeepsFailing(t *testing.T) {
	onEachHost(t, func(t *testing.T, cluster *fakeCluster, op lifecycle.Operation, r Resource) {
		cluster.fail = map[string]int{http.MethodPatch: http.StatusServiceUnavailable}
		found, err := Read(t.Context(), op, r)
		require.NoError(t, err)
		require.NoError(t, found.Result.Err())
		assert.Nil(t, found.Manifest)
		require.Len(t, cluster.warnings, 1)
		assert.Contains(t, cluster.warnings[0], "Drift not checked")
	})
}

func TestCancelledRefreshFails(t *testing.T) {
	onEachHost(t, func(t *testing.T, cluster *fakeCluster, op lifecycle.Operation, r Resource) {
		cluster.patchTakes = time.Hour
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		_, err := Read(ctx, op, r)
		require.ErrorIs(t, err, context.Canceled)
		assert.Empty(t, cluster.warnings)
	})
}

func TestBadAnnotationsInTheClusterAreOnlyWarnings(t *testing.T) {
	onEachHost(t, func(t *testing.T, cluster *fakeCluster, op lifecycle.Operation, r Resource) {
		annotate(t, cluster.live, "kubeawait.io/from-a-later-release", "true")
		annotate(t, cluster.live, "kubeawait.io/timeout", "soon")
		warns := func(result await.Result, err error) {
			t.Helper()
			require.NoError(t, err)
			require.NoError(t, result.Err())
			assert.Equal(t, 2, strings.Count(strings.Join(result.Warnings, "\n"), "ignoring kubeawait.io/"), result.Warnings)
		}
		outcome, err := Update(t.Context(), op, r, r, Ignored{})
		warns(outcome.Result, err)
		warns(wait.ForOne(t.Context(), op, r.Ref, nil))
		warns(wait.RefreshOne(t.Context(), op, r.Ref, nil))

		imported, err := Read(t.Context(), op, Resource{Ref: r.Ref})
		warns(imported.Result, err)
		assert.Empty(t, imported.Manifest.GetAnnotations())
		assert.Equal(t, r.Holder, imported.Holder)

		stored := r
		stored.Manifest = r.Manifest.DeepCopy()
		annotate(t, stored.Manifest, "kubeawait.io/timeout", "soon") // as a refresh stores it
		refreshed, err := Read(t.Context(), op, stored)
		warns(refreshed.Result, err)
		assert.Empty(t, cluster.warnings, "drift is still checked")
		_, err = Delete(t.Context(), op, stored, noneUnchanged)
		require.NoError(t, err)
		assert.True(t, cluster.deleted)

		cluster.deleted = false
		outcome, err = Create(t.Context(), op, r)
		warns(outcome.Result, err)
	})
}

func TestOnlyTheCallersOwnBadAnnotationStopsAWrite(t *testing.T) {
	onEachHost(t, func(t *testing.T, cluster *fakeCluster, op lifecycle.Operation, r Resource) {
		bad := r
		bad.Manifest = r.Manifest.DeepCopy()
		annotate(t, bad.Manifest, "kubeawait.io/timeout", "soon")
		annotate(t, cluster.live, "kubeawait.io/timeout", "soon")
		_, err := Create(t.Context(), op, bad)
		require.ErrorIs(t, err, await.ErrInvalid)
		outcome, err := Update(t.Context(), op, r, bad, Ignored{})
		require.ErrorIs(t, err, await.ErrInvalid)
		assert.False(t, outcome.Written)

		// The program gives a good value and ignores the field, which has a bad one under our own field manager.
		annotate(t, r.Manifest, "kubeawait.io/timeout", "5m")
		cluster.live.SetManagedFields(parse(t, `metadata: {managedFields: [`+
			applies(apply.DefaultFieldManager, `"f:metadata": {"f:annotations": {"f:kubeawait.io/timeout": {}}}`)+`]}`).GetManagedFields())
		if op.Client.Host.RecordsHolders {
			_, err = Update(t.Context(), op, r, r, Ignored{Covers: func(Path) bool { return true }})
		} else {
			_, err = Update(t.Context(), op, bad, bad, Ignored{Configured: r.Manifest})
		}
		assert.NoError(t, err)
	})
}

func TestDeleteDeletesNothingThatItCannotRead(t *testing.T) {
	onEachHost(t, func(t *testing.T, cluster *fakeCluster, op lifecycle.Operation, r Resource) {
		cluster.fail = map[string]int{http.MethodGet: http.StatusForbidden}
		_, err := Delete(t.Context(), op, r, noneUnchanged)
		require.Error(t, err)
		assert.False(t, cluster.deleted)

		cluster.fail = nil
		_, err = Delete(t.Context(), op, r, noneUnchanged)
		require.NoError(t, err)
		assert.True(t, cluster.deleted)
	})
}

func TestAnotherObjectOfTheNameIsDroppedAndNotDeleted(t *testing.T) {
	onEachHost(t, func(t *testing.T, cluster *fakeCluster, op lifecycle.Operation, r Resource) {
		cluster.live.SetUID("2")
		dropHolders(cluster.live)
		found, err := Read(t.Context(), op, r)
		require.NoError(t, err)
		assert.Nil(t, found.Live)

		_, err = Delete(t.Context(), op, r, noneUnchanged)
		require.NoError(t, err)
		assert.False(t, cluster.deleted)
		require.Len(t, cluster.warnings, 1)
		assert.Contains(t, cluster.warnings[0], "was not deleted")
	})
}

func TestDeleteLeavesWhatACreateHasAdopted(t *testing.T) {
	onEachHost(t, func(t *testing.T, cluster *fakeCluster, op lifecycle.Operation, r Resource) {
		successor := Resource{Manifest: r.Manifest}
		if r.Holder != "" {
			successor.Holder = NewHolder("urn")
		}
		_, err := Create(t.Context(), op, successor)
		require.NoError(t, err)
		withHolder(cluster.live, successor.Holder)

		_, err = Delete(t.Context(), op, r, noneUnchanged)
		require.NoError(t, err)
		assert.False(t, cluster.deleted)
	})
}

func TestTerraformsDeleteFailsAfterACreateWasRefused(t *testing.T) {
	onEachHost(t, func(t *testing.T, cluster *fakeCluster, op lifecycle.Operation, r Resource) {
		if op.Client.Host.RecordsHolders {
			return // Pulumi deletes nothing once a Create has failed
		}
		_, err := Create(t.Context(), op, Resource{Manifest: r.Manifest, FieldManager: "another"})
		require.ErrorIs(t, err, apply.ErrExists)
		_, err = Delete(t.Context(), op, r, nil)
		require.ErrorContains(t, err, "moved block")
		assert.False(t, cluster.deleted)
	})
}

func TestWhatCreateAdopts(t *testing.T) {
	const holder, release = annotations.PulumiClaim + ": abc", annotations.Release + ": shop/web"
	marker := applies("ci", `"f:metadata": {"f:annotations": {"f:`+annotations.Release+`": {}}}`)
	for name, c := range map[string]struct{ annotations, entry, pulumi, terraform string }{
		"an unmarked object":    {"", "", "no Pulumi resource", ""},
		"a Pulumi resource's":   {holder, "", "", "a Pulumi stack"},
		"a release's":           {release, marker, "the release", "the release"},
		"one taken from Pulumi": {holder + ", " + release, marker, "the release", "the release"},
		"one borrowed from it":  {holder + ", " + release + ", " + annotations.Borrowed + `: "true"`, marker, "", "the release"},
	} {
		live := parse(t, `metadata: {annotations: {`+c.annotations+`}, managedFields: [`+c.entry+`]}`)
		for host, want := range map[string]string{"Pulumi": c.pulumi, "Terraform": c.terraform} {
			reason := whyNotAdopt(hosts[host], live)
			assert.Contains(t, reason, want, "%s, %s", name, host)
			assert.Equal(t, want == "", reason == "", "%s, %s", name, host)
		}
	}
}
