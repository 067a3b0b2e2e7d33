package apply

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"
)

// object parses the inside of a YAML flow map.
func object(t *testing.T, text string) *unstructured.Unstructured {
	t.Helper()
	parsed := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte("{"+text+"}"), &parsed.Object))
	return parsed
}

// server is an API server in memory, with no socket, for tests in a synctest bubble.
// It serves a few kinds that need no wait, has no objects, and echoes what is applied.
type server struct {
	// intercept may answer in the server's place, with a Status or another error.
	intercept func(*http.Request) error
	// extra may answer with a body of its own, or nil.
	extra func(*http.Request) any
	// behind is how far its clock is behind the client's.
	behind time.Duration

	mu       sync.Mutex
	requests []string
}

type answer metav1.Status

func (a answer) Error() string { return a.Message }

func answerOf(code int32, reason metav1.StatusReason, message string) answer {
	return answer{TypeMeta: metav1.TypeMeta{Kind: "Status", APIVersion: "v1"}, Status: metav1.StatusFailure, Code: code, Reason: reason, Message: message}
}

func (s *server) client(t *testing.T) *Client {
	t.Helper()
	client, err := New(&rest.Config{Host: "http://127.0.0.1", Transport: s})
	require.NoError(t, err)
	return client
}

// methodOf is "CHECK" for a dry run.
func methodOf(request *http.Request) string {
	if request.URL.Query().Has("dryRun") {
		return "CHECK"
	}
	return request.Method
}

// seen returns the last path segment of each request with the method.
func (s *server) seen(method string) (names []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, request := range s.requests {
		if strings.HasPrefix(request, method+" ") {
			names = append(names, path.Base(request))
		}
	}
	return names
}

func (s *server) RoundTrip(request *http.Request) (*http.Response, error) {
	s.mu.Lock()
	s.requests = append(s.requests, methodOf(request)+" "+request.URL.Path)
	s.mu.Unlock()
	var body any
	if s.intercept != nil {
		if err := s.intercept(request); err != nil {
			refusal, ok := err.(answer) //nolint:errorlint // never wrapped
			if !ok {
				return nil, err
			}
			body = refusal
		}
	}
	if body == nil && s.extra != nil {
		body = s.extra(request)
	}
	if body == nil {
		body = serve(request)
	}
	response := httptest.NewRecorder()
	response.Header().Set("Content-Type", "application/json")
	response.Header().Set("Date", time.Now().Add(-s.behind).UTC().Format(http.TimeFormat))
	if refusal, ok := body.(answer); ok {
		response.WriteHeader(int(refusal.Code))
	}
	err := json.NewEncoder(response).Encode(body)
	return response.Result(), err
}

func serve(request *http.Request) any {
	switch last := path.Base(request.URL.Path); {
	case request.URL.Path == "/apis":
		return metav1.APIGroupList{TypeMeta: metav1.TypeMeta{Kind: "APIGroupList"}}
	case request.URL.Path == "/api/v1":
		return metav1.APIResourceList{TypeMeta: metav1.TypeMeta{Kind: "APIResourceList"}, APIResources: []metav1.APIResource{
			{Name: "configmaps", Kind: "ConfigMap", Namespaced: true},
			{Name: "secrets", Kind: "Secret", Namespaced: true},
			{Name: "serviceaccounts", Kind: "ServiceAccount", Namespaced: true},
		}}
	case request.Method == http.MethodGet && last == "configmaps":
		return map[string]any{"apiVersion": "v1", "kind": "ConfigMapList", "items": []any{}}
	case request.Method == http.MethodPatch:
		sent, _ := io.ReadAll(request.Body)
		stored := &unstructured.Unstructured{}
		if err := stored.UnmarshalJSON(sent); err != nil {
			return answerOf(http.StatusBadRequest, metav1.StatusReasonBadRequest, err.Error())
		}
		stored.SetUID("uid")
		stored.SetResourceVersion("1")
		return stored
	}
	return answerOf(http.StatusNotFound, metav1.StatusReasonNotFound, "not found")
}

// onPatch intercepts only writes.
func onPatch(intercept func(name string) error) *server {
	return &server{intercept: func(request *http.Request) error {
		if methodOf(request) != http.MethodPatch {
			return nil
		}
		return intercept(path.Base(request.URL.Path))
	}}
}
