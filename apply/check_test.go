package apply

import (
	"net/http"
	"path"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/await"
)

func onCheck(intercept func(name string) error) *server {
	return &server{intercept: func(request *http.Request) error {
		if methodOf(request) != "CHECK" {
			return nil
		}
		return intercept(path.Base(request.URL.Path))
	}}
}

func TestChecksRunAtOnceAndNotForOneObject(t *testing.T) {
	for name, c := range map[string]struct {
		count   int
		options Options
		want    time.Duration
	}{
		"many": {2 * core.Concurrency, Options{}, 2 * time.Second}, "one": {1, Options{}, 0}, "turned off": {2, Options{NoCheck: true}, 0},
	} {
		bubble(t, name, func(t *testing.T) {
			began := time.Now()
			_, err := onCheck(func(string) error { time.Sleep(time.Second); return nil }).client(t).Apply(t.Context(), several("ConfigMap", c.count), c.options)
			require.NoError(t, err)
			assert.Equal(t, c.want, time.Since(began))
		})
	}
}

func TestAWebhookThatDoesNotAnswerTheCheckDelaysNothing(t *testing.T) {
	for name, c := range map[string]struct {
		answer error
		want   error
	}{
		"it is down":          {webhookDown, nil},
		"it has side effects": {answerOf(http.StatusBadRequest, metav1.StatusReasonBadRequest, `admission webhook "a.io" does not support dry run`), nil},
		"it denies":           {answerOf(http.StatusBadRequest, metav1.StatusReasonBadRequest, `admission webhook "a.io" denied the request: no`), ErrRefused},
	} {
		bubble(t, name, func(t *testing.T) {
			s, began := onCheck(func(string) error { return c.answer }), time.Now()
			_, err := s.client(t).Apply(t.Context(), several("ConfigMap", 2), Options{})
			require.ErrorIs(t, err, c.want)
			assert.Zero(t, time.Since(began))
			assert.Equal(t, c.want == nil, len(s.seen("PATCH")) == 2)
		})
	}
}

func TestAKindOfALaterWaveIsAwaitedToTheDeadline(t *testing.T) {
	for kind, c := range map[string]struct {
		want  error
		after time.Duration
	}{"apiVersion: a.io/v1, kind: Widget": {await.ErrTimeout, core.MaxRetryTime}, "apiVersion: v1, kind: Secert": {ErrUnknownKind, 15 * time.Second}} {
		bubble(t, kind, func(t *testing.T) {
			s, began := &server{}, time.Now()
			later := object(t, kind+`, metadata: {name: later, annotations: {kubeawait.io/wave: "1"}}`)
			_, err := s.client(t).Apply(t.Context(), append(several("ConfigMap", 1), later), Options{})
			require.ErrorIs(t, err, c.want)
			assert.ErrorContains(t, err, "check the spelling")
			assert.InDelta(t, c.after.Seconds(), time.Since(began).Seconds(), 3)
		})
	}
}
