package fakecluster

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

// Transport makes one user's requests, as the Transport of a rest.Config. They take no time.
type Transport struct {
	Cluster *Cluster
	User    string
	// WatchLag is how long after a write its event arrives.
	WatchLag time.Duration
}

// request is one for an object or, if the key has no name, for a collection.
type request struct {
	resource resource
	key      Key
	user     string
	query    url.Values
	body     []byte
}

// apiPath captures the group, the namespace, the resource and the name.
var apiPath = regexp.MustCompile(`^/(?:api|apis/([^/]+))/v1(?:(?:/namespaces/([^/]+))?/([^/]+)(?:/([^/]+))?)?$`)

var errUnknownPath = apierrors.NewGenericServerResponse(http.StatusNotFound, "", schema.GroupResource{}, "", "", 0, false)

// RoundTrip implements [http.RoundTripper].
func (t Transport) RoundTrip(r *http.Request) (*http.Response, error) {
	t.Cluster.mu.Lock()
	defer t.Cluster.mu.Unlock()
	response := &http.Response{StatusCode: http.StatusOK, Request: r, Header: http.Header{
		"Content-Type": {"application/json"}, "Date": {t.Cluster.clock.Now().UTC().Format(http.TimeFormat)},
	}}
	answer, err := t.answer(r)
	var refusal *apierrors.StatusError
	if errors.As(err, &refusal) {
		status := refusal.Status()
		status.APIVersion, status.Kind = "v1", "Status"
		answer, response.StatusCode = status, int(status.Code)
	} else if err != nil {
		return nil, err
	}
	if events, ok := answer.(*stream); ok {
		response.Body = events
		return response, nil
	}
	body, err := json.Marshal(answer)
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, err
}

// answer returns a stream, or what is to be sent as JSON.
func (t Transport) answer(r *http.Request) (_ any, err error) {
	parts := apiPath.FindStringSubmatch(r.URL.Path)
	switch {
	case r.URL.Path == "/apis":
		return groupList(), nil
	case parts == nil:
		return nil, errUnknownPath
	}
	group, namespace, plural, name := parts[1], parts[2], parts[3], parts[4]
	i := slices.IndexFunc(resources, func(r resource) bool { return r.group == group && (r.plural == plural || plural == "") })
	switch {
	case i < 0:
		return nil, errUnknownPath
	case plural == "":
		return resourceList(group), nil
	}
	call := request{resource: resources[i], key: Key{resources[i].kind, namespace, name}, user: t.User, query: r.URL.Query()}
	if r.Body != nil {
		defer r.Body.Close()
		call.body, err = io.ReadAll(r.Body)
	}
	switch c := t.Cluster; {
	case err != nil:
		return nil, err
	case r.Method == http.MethodGet && call.query.Has("watch"):
		return c.watch(r.Context(), call, t.WatchLag)
	case r.Method == http.MethodGet && name == "":
		return c.list(call)
	case r.Method == http.MethodGet:
		return c.get(call)
	case r.Method == http.MethodPost:
		return c.create(call)
	case r.Method == http.MethodPut:
		return c.update(call)
	case r.Method == http.MethodPatch && r.Header.Get("Content-Type") == string(types.ApplyPatchType):
		return c.apply(call)
	case r.Method == http.MethodDelete:
		return c.delete(call)
	}
	return nil, apierrors.NewMethodNotSupported(call.resource.groupResource(), r.Method+" of "+r.Header.Get("Content-Type"))
}

func (r request) isDryRun() bool { return r.query.Get("dryRun") == metav1.DryRunAll }
