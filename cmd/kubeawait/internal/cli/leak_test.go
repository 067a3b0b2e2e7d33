package cli

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilnet "k8s.io/apimachinery/pkg/util/net"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/secret/secrettest"
)

// echo is an API server that holds a Secret and a failed Pod, and quotes a text in one place.
type echo struct {
	place, printed string
	secret, pod    *unstructured.Unstructured
}

func newEcho(place string, sample secrettest.Sample) echo {
	e := echo{place: place, printed: sample.Printed}
	e.secret = await.Ref{APIVersion: "v1", Kind: "Secret", Namespace: "other", Name: "db"}.Object()
	e.secret.Object["data"] = map[string]any{"key": base64.StdEncoding.EncodeToString([]byte(sample.Value))}
	e.pod = await.Ref{APIVersion: "v1", Kind: "Pod", Namespace: "default", Name: "web"}.Object()
	e.pod.Object["status"] = map[string]any{"phase": "Failed", "reason": "Evicted"}
	if place == "status" {
		e.pod.Object["status"].(map[string]any)["message"] = sample.Printed
	}
	for _, object := range []*unstructured.Unstructured{e.secret, e.pod} {
		object.SetUID("uid")
		object.SetResourceVersion("1")
	}
	return e
}

func (e echo) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	reply := func(body any) { _ = json.NewEncoder(w).Encode(body) }
	list := func(kind string, items ...*unstructured.Unstructured) {
		reply(map[string]any{"apiVersion": "v1", "kind": kind, "metadata": map[string]any{"resourceVersion": "1"}, "items": items})
	}
	last := path.Base(r.URL.Path)
	if warning, err := utilnet.NewWarningHeader(299, "-", e.printed); err == nil && e.place == "warning" && r.Method != http.MethodGet { // as admission does
		w.Header().Set("Warning", warning)
	}
	switch {
	case r.URL.Query().Has("watch"):
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	case last == "v1":
		reply(metav1.APIResourceList{TypeMeta: metav1.TypeMeta{Kind: "APIResourceList"}, APIResources: []metav1.APIResource{
			{Name: "pods", Kind: "Pod", Namespaced: true}, {Name: "secrets", Kind: "Secret", Namespaced: true},
		}})
	case e.place == "refusal" && strings.Contains(r.URL.Path, "/pods"), r.Method == http.MethodDelete:
		w.WriteHeader(http.StatusBadRequest)
		reply(metav1.Status{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}, Status: metav1.StatusFailure, Code: http.StatusBadRequest, Message: "denied: " + e.printed})
	case last == "db":
		reply(e.secret)
	case last == "web":
		reply(e.pod)
	case last == "secrets":
		list("SecretList", e.secret)
	case last == "pods":
		list("PodList", e.pod)
	default:
		list("EventList")
	}
}

func TestNoVerbPrintsASecretOfItsInput(t *testing.T) {
	for place, verbs := range map[string][]string{
		"status":  {"apply", "wait", "status", "status --local"},
		"refusal": {"apply", "apply --dry-run", "diff", "wait", "status", "delete"},
		"warning": {"apply", "apply --dry-run", "diff", "status", "delete"},
	} {
		for _, verb := range verbs {
			t.Run(place+"/"+verb, func(t *testing.T) {
				t.Parallel()
				for i, sample := range secrettest.Samples(uint64(len(place+verb)), 14) {
					if place == "warning" && strings.ContainsAny(sample.Printed, "\t\r\n") { // a header cannot hold these
						continue
					}
					cluster := newEcho(place, sample)
					server := httptest.NewServer(cluster)
					input, err := json.Marshal([]*unstructured.Unstructured{cluster.pod, cluster.secret})
					require.NoError(t, err)
					got := run(t, string(input), "kubeawait "+verb+" -f - --server "+server.URL+" -o "+[]string{"text", "json"}[i%2])
					server.Close()
					sample.HiddenIn(t, got.stdout+got.stderr)
				}
			})
		}
	}
}

func TestWhatTheClusterHoldsInANamedSecretIsHidden(t *testing.T) {
	sample := secrettest.Samples(1, 1)[0]
	server := httptest.NewServer(newEcho("status", sample))
	defer server.Close()
	for _, verb := range []string{"apply", "wait", "status", "delete"} {
		got := run(t, "[{apiVersion: v1, kind: Pod, metadata: {name: web}}, {apiVersion: v1, kind: Secret, metadata: {name: db, namespace: other}}]",
			"kubeawait "+verb+" -f - --server "+server.URL)
		sample.HiddenIn(t, got.stdout+got.stderr)
	}
}

func TestARefusalHidesAllOfASecretURL(t *testing.T) {
	const address = "https://me:hunter22@host/T0KEN9xy"
	cluster := newEcho("refusal", secrettest.Sample{Value: address, Printed: address})
	server := httptest.NewServer(cluster)
	defer server.Close()
	input, err := json.Marshal([]*unstructured.Unstructured{cluster.pod, cluster.secret})
	require.NoError(t, err)
	assert.Contains(t, run(t, string(input), "kubeawait apply -f - --server "+server.URL).stderr, "denied: [redacted]\n")
}

func TestATypoInASecretIsNotQuoted(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("request for %s", r.URL) }))
	defer server.Close()
	for rest, says := range map[string]string{
		"stringData: {password=hunter22}":                       "<stdin>:1: Secret default/db is invalid: a key in stringData",
		"stringData: {password:hunter22}":                       "a colon and a space",
		"stringData: {password=hunter22, password=hunter22: a}": "duplicate key",
		"    hunter22": "<stdin>:4: the Secret's metadata.name holds a space",
	} {
		got := run(t, "apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\n"+rest, "kubeawait apply -f - --server "+server.URL)
		got.oneLine(t, exitUsage, says)
		assert.NotContains(t, got.stderr, "hunter22")
	}
}

func TestAKubeconfigInThePlaceOfItsPathIsNotQuoted(t *testing.T) {
	contents := "users:\n- user:\n    token: hunter22\n" + strings.Repeat("#", 300)
	for _, value := range []string{contents, base64.StdEncoding.EncodeToString([]byte(contents))} {
		t.Setenv("KUBECONFIG", value)
		got := run(t, "", "kubeawait wait deploy/web")
		got.oneLine(t, exitUsage, "not a file's path")
		assert.Less(t, len(got.stderr), 150)
	}
}

func TestASuggestedCommandNamesTheServerButNoCredential(t *testing.T) {
	server := httptest.NewServer(newEcho("", secrettest.Sample{}))
	defer server.Close()
	got := run(t, "{apiVersion: v1, kind: Pod, metadata: {name: web}}", "kubeawait wait -f - --token hunter22 --server "+strings.Replace(server.URL, "//", "//me:hunter22@", 1))
	assert.Contains(t, got.stderr, "try: kubectl --kubeconfig "+os.DevNull+" --server "+server.URL+" -n default describe pod web")
	assert.NotContains(t, got.stderr, "hunter22")
}

func TestJSONEscapesNames(t *testing.T) {
	const name = "a\u009b\u202e\x7f##[error]::warning::b"
	input, err := json.Marshal(await.Ref{APIVersion: "rbac.authorization.k8s.io/v1", Kind: "Role", Namespace: name, Name: name}.Object())
	require.NoError(t, err)
	got := run(t, string(input), "kubeawait status --local -f - -o json")
	assert.NotRegexp(t, `[^ -~\n]|##\[|::`, got.stdout)
	var record await.Ref
	require.NoError(t, json.Unmarshal([]byte(got.stdout), &record), got.stderr)
	assert.Equal(t, name, record.Name)
}
