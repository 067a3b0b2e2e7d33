package apply

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"path"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/await"
)

const configMap = `apiVersion: v1, kind: ConfigMap, metadata: {name: app}, data: {a: b}`

var (
	refused     = &net.OpError{Op: "dial", Err: syscall.ECONNREFUSED}
	webhookDown = answerOf(500, metav1.StatusReasonInternalError, `Internal error occurred: failed calling webhook "check.example.com": no endpoints available`)
)

func bubble(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

func TestAClusterNeverReachedIsAQuickError(t *testing.T) {
	for name, intercept := range map[string]func(*http.Request) error{
		"refused":     func(*http.Request) error { return refused },
		"silent":      func(r *http.Request) error { <-r.Context().Done(); return r.Context().Err() },
		"wrong token": func(*http.Request) error { return answerOf(401, metav1.StatusReasonUnauthorized, "Unauthorized") },
		"unavailable": func(*http.Request) error { return answerOf(503, metav1.StatusReasonServiceUnavailable, "down") },
	} {
		bubble(t, name, func(t *testing.T) {
			began := time.Now()
			_, err := (&server{intercept: intercept}).client(t).Write(t.Context(), object(t, configMap), WriteOptions{})
			require.ErrorIs(t, err, await.ErrUnobservable)
			assert.LessOrEqual(t, time.Since(began), 5*time.Second)
		})
	}
}

func TestAWriteCanBeAwaited(t *testing.T) {
	client := (&server{}).client(t)
	written, err := client.Write(t.Context(), object(t, configMap), WriteOptions{Create: true})
	require.NoError(t, err)
	result, err := client.Waiter().Creation(t.Context(), written.Object)
	require.NoError(t, err)
	assert.Equal(t, "apiVersion=v1,kind=ConfigMap,namespace=default,name=app", ID(result.Ref))
	assert.EqualValues(t, "Ready", result.State)
}

func TestAnUnknownKindIsWaitedFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, widget := (&server{}).client(t), object(t, `apiVersion: example.com/v1, kind: Widget, metadata: {name: w}`)
		began := time.Now()
		_, err := client.Write(t.Context(), widget, WriteOptions{DryRun: true})
		require.ErrorIs(t, err, ErrUnknownKind)
		live, err := client.Get(t.Context(), await.RefOf(widget))
		require.NoError(t, err)
		assert.Nil(t, live)
		assert.Zero(t, time.Since(began))

		_, err = client.Write(t.Context(), widget, WriteOptions{})
		require.ErrorIs(t, err, await.ErrInvalid)
		assert.InDelta(t, 16, time.Since(began).Seconds(), 1)

		_, err = client.Resolve(t.Context(), "widgets")
		require.ErrorIs(t, err, ErrUnknownKind)
	})
}

func TestWriteErrors(t *testing.T) {
	const deadline = time.Minute
	for name, c := range map[string]struct {
		answer    error
		want      error
		takes     time.Duration
		uncertain bool
	}{
		"misspelt field":  {answerOf(500, "", "failed to create typed patch object: .spec.replicaz: field not declared in schema"), ErrRefused, 0, false},
		"admission":       {answerOf(403, metav1.StatusReasonForbidden, "exceeded quota: pods"), ErrRefused, 0, false},
		"no namespace":    {answerOf(404, metav1.StatusReasonNotFound, `namespaces "default" not found`), ErrRefused, 0, false},
		"no right":        {answerOf(403, metav1.StatusReasonForbidden, `User "u" cannot patch resource "configmaps"`), await.ErrUnobservable, 0, false},
		"webhook down":    {webhookDown, await.ErrTimeout, deadline, false},
		"cluster gone":    {refused, await.ErrUnobservable, deadline, false},
		"connection lost": {io.ErrUnexpectedEOF, await.ErrUnobservable, deadline, true},
	} {
		bubble(t, name, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), deadline)
			defer cancel()
			began := time.Now()
			_, err := onPatch(func(string) error { return c.answer }).client(t).Write(ctx, object(t, configMap), WriteOptions{})
			require.ErrorIs(t, err, c.want)
			assert.ErrorContains(t, err, c.answer.Error())
			assert.Equal(t, c.takes, time.Since(began))
			var e *Error
			require.ErrorAs(t, err, &e)
			assert.Equal(t, c.uncertain, e.Uncertain)
		})
	}
}

func TestARefusalLeavesOutTheEchoedStructure(t *testing.T) {
	long := strings.Repeat("x", 5000)
	for name, value := range map[string]string{
		"as JSON":         `{"Spec":{"Containers":[{"Name":"` + long + `"}]}}`,
		"as Go prints it": `core.PodTemplateSpec{Spec:core.PodSpec{Containers:[]core.Container{core.Container{Name:"` + long + `"}}}}`,
	} {
		bubble(t, name, func(t *testing.T) {
			answer := answerOf(422, metav1.StatusReasonInvalid, `[spec.parallelism: Invalid value: -1: must not be negative, spec.template: Invalid value: `+value+`: field is immutable]`)
			_, err := onPatch(func(string) error { return answer }).client(t).Write(t.Context(), object(t, configMap), WriteOptions{})
			require.ErrorContains(t, err, "Invalid value: -1: must not be negative, spec.template: field is immutable")
		})
	}
}

func TestACancelledWriteIsUncertain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := onPatch(func(string) error { cancel(); return ctx.Err() }).client(t).Write(ctx, object(t, configMap), WriteOptions{})
		require.ErrorIs(t, err, context.Canceled)
		var e *Error
		require.ErrorAs(t, err, &e)
		assert.True(t, e.Uncertain)
	})
}

func TestARetryKeepsTheGeneratedName(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		failures := []error{webhookDown, io.ErrUnexpectedEOF, nil}
		s := onPatch(func(string) (err error) { err, failures = failures[0], failures[1:]; return err })
		manifest := object(t, `apiVersion: v1, kind: ConfigMap, metadata: {generateName: run-}`)
		written, err := s.client(t).Write(t.Context(), manifest, WriteOptions{})
		require.NoError(t, err)
		name := written.Object.GetName()
		assert.Regexp(t, `^run-\w{5}$`, name)
		assert.Equal(t, []string{name, name, name}, s.seen("PATCH"))
		assert.Empty(t, manifest.GetName())
	})
}

func TestAnEchoedSecretIsHidden(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		echo := fmt.Sprintf("denied: %s, %q, aHVudGVyMg==, hunter2, 'e'", "swordfish", `say "friend"`)
		client := onPatch(func(string) error { return answerOf(400, metav1.StatusReasonBadRequest, echo) }).client(t)
		_, err := client.Write(t.Context(), object(t, `apiVersion: v1, kind: Secret, metadata: {name: s},
			stringData: {a: swordfish, short: e, name: default, b: 'say "friend"'}, data: {c: aHVudGVyMg==}`), WriteOptions{})
		require.EqualError(t, err, `Secret default/s was refused: denied: [redacted], "[redacted]", [redacted], [redacted], [redacted]`)
	})
}

func TestBadInputMakesNoRequest(t *testing.T) {
	for text, message := range map[string]string{
		`apiVersion: v1, metadata: {name: a}`:                                                            "no kind",
		`apiVersion: a/b/c, kind: ConfigMap, metadata: {name: a}`:                                        "apiVersion",
		`apiVersion: apps, kind: Deployment, metadata: {name: a}`:                                        "like v1 or apps/v1",
		`apiVersion: v1, kind: Secret, metadata: {name: "a pin=4711", namespace: 7}`:                     "indented too far",
		`apiVersion: v1, kind: ConfigMap`:                                                                "metadata.name",
		`apiVersion: v1, kind: ConfigMap, metadata: {name: ../a}`:                                        "may not contain",
		`apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: 2024}`:                          "quote it",
		`apiVersion: v1, kind: ConfigMap, metadata: {name: a, annotations: {kubeawait.io/keep: true}}`:   "quote it",
		`apiVersion: v1, kind: ConfigMap, metadata: {name: a, annotations: {kubeawait.io/timeout: now}}`: "kubeawait.io/timeout",
		`apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {pin: 4711}`:                     "pin in stringData",
	} {
		s := &server{}
		_, err := s.client(t).Write(t.Context(), object(t, text), WriteOptions{})
		require.ErrorIs(t, err, await.ErrInvalid, text)
		assert.ErrorContains(t, err, message)
		assert.NotContains(t, err.Error(), "4711")
		assert.Empty(t, s.requests)
	}
}

func TestRemoveRefusesABadSettingOnlyInAManifest(t *testing.T) {
	live := object(t, `apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: a, uid: "1", resourceVersion: "1",
		annotations: {kubeawait.io/timout: 5m, pulumi.com/deletionPropagationPolicy: orphan}}`)
	var sent []byte
	s := &server{extra: func(r *http.Request) any {
		if r.Method == http.MethodDelete {
			sent, _ = io.ReadAll(r.Body)
		}
		if path.Base(r.URL.Path) == "a" {
			return live
		}
		return nil
	}}
	_, err := s.client(t).Remove(t.Context(), ManifestOf(live), RemoveOptions{})
	require.ErrorIs(t, err, await.ErrInvalid)
	removed, err := s.client(t).Remove(t.Context(), live, RemoveOptions{})
	require.NoError(t, err)
	assert.Contains(t, string(sent), `"propagationPolicy":"Orphan"`)
	assert.Equal(t, live.GetAnnotations(), removed.GetAnnotations())
}

func TestManifestOfASavedJob(t *testing.T) {
	const saved = `apiVersion: batch/v1, kind: Job, status: {active: 1},
		metadata: {name: j, uid: u, resourceVersion: "7", generation: 1, managedFields: [{}], labels: {job-name: j, app: a},
			annotations: {kubeawait.io/manifest-hash: h, kubeawait.io/release: shop/r, kubectl.kubernetes.io/last-applied-configuration: x}},
		spec: {selector: {matchLabels: {controller-uid: u}}, template: {metadata: {labels: {controller-uid: u, app: a}}}}`
	live := object(t, saved)
	assert.Equal(t, object(t, `apiVersion: batch/v1, kind: Job, metadata: {name: j, labels: {app: a}}, spec: {template: {metadata: {labels: {app: a}}}}`), ManifestOf(live))
	assert.Equal(t, object(t, saved), live)
}
