package apply

import (
	"context"
	"net/http"
	"path"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/await"
)

// overloaded is a server on which each write takes a second, and fails during the first minute.
type overloaded struct {
	began          time.Time
	mu             sync.Mutex
	inFlight, most int
}

func (o *overloaded) intercept(request *http.Request) error {
	if request.Method == http.MethodGet {
		return nil
	}
	o.count(1)
	defer o.count(-1)
	time.Sleep(time.Second)
	if time.Since(o.began) < time.Minute {
		return answerOf(http.StatusServiceUnavailable, metav1.StatusReasonServiceUnavailable, "overloaded")
	}
	return nil
}

func (o *overloaded) count(change int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.inFlight += change
	o.most = max(o.most, o.inFlight)
}

func TestAnOutageDoesNotLiftTheBoundOnWrites(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, load := newObjectStore(), &overloaded{began: time.Now()}
		toRemove := several("ServiceAccount", 2*core.Concurrency)
		_, err := store.near().client(t).Apply(t.Context(), toRemove, Options{})
		require.NoError(t, err)

		client := (&server{extra: store.answer, intercept: load.intercept}).client(t)
		var calls sync.WaitGroup
		call := func(do func() error) { calls.Go(func() { assert.NoError(t, do()) }) }
		call(func() error {
			_, err := client.Apply(t.Context(), several("ConfigMap", 100), Options{NoCheck: true})
			return err
		})
		call(func() error {
			_, err := client.Apply(t.Context(), several("Secret", 1), Options{Release: "r"})
			return err
		})
		for i, manifest := range several("Secret", len(toRemove)) {
			call(func() error {
				_, err := client.Write(t.Context(), manifest, WriteOptions{DryRun: true})
				return err
			})
			call(func() error {
				_, err := client.Remove(t.Context(), toRemove[i], RemoveOptions{})
				return err
			})
		}
		calls.Wait()
		assert.Equal(t, core.Concurrency, load.most)
	})
}

func TestAHangingWebhookDoesNotStarveItsOwnServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const rounds, hang = 10, 10 * time.Second
		objects, began := several("ConfigMap", rounds*core.Concurrency+1), time.Now()
		var serving atomic.Bool
		s := onPatch(func(name string) error {
			if name == objects[len(objects)-1].GetName() {
				assert.LessOrEqual(t, time.Since(began), 2*rounds*hang)
				serving.Store(true)
			}
			if serving.Load() {
				return nil
			}
			time.Sleep(hang)
			return webhookDown
		})
		_, err := s.client(t).Apply(t.Context(), objects, Options{})
		require.NoError(t, err)
	})
}

// occupy fills the client's slots with writes of Secrets, and returns the wait for them.
func occupy(t *testing.T, client *Client, writes int) (wait func()) {
	var calls sync.WaitGroup
	for _, manifest := range several("Secret", writes) {
		calls.Go(func() {
			_, err := client.Write(t.Context(), manifest, WriteOptions{})
			assert.NoError(t, err)
		})
	}
	synctest.Wait()
	return calls.Wait
}

// slowSecrets returns a server on which the write of a Secret takes a minute.
func slowSecrets(others func() error) *server {
	return &server{intercept: func(request *http.Request) error {
		switch {
		case request.Method != http.MethodPatch:
		case path.Base(path.Dir(request.URL.Path)) == "secrets":
			time.Sleep(time.Minute)
		default:
			return others()
		}
		return nil
	}}
}

func TestWaitingForASlotUsesUpNoTimeLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began, tries := time.Now(), 0
		client := slowSecrets(func() error {
			tries++
			if tries == 1 {
				assert.Greater(t, time.Since(began), core.RequestTimeout)
				return answerOf(http.StatusForbidden, metav1.StatusReasonForbidden, "status unknown for quota")
			}
			return nil
		}).client(t)
		defer occupy(t, client, 2*core.Concurrency)()
		_, err := client.Write(t.Context(), several("ConfigMap", 1)[0], WriteOptions{})
		require.NoError(t, err)
		assert.Equal(t, 2, tries)
	})
}

func TestWaitingForASlotEndsWithTheContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, began := slowSecrets(func() error { return nil }), time.Now()
		client := s.client(t)
		defer occupy(t, client, core.Concurrency)()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := client.Write(ctx, several("ConfigMap", 1)[0], WriteOptions{})
		require.ErrorIs(t, err, await.ErrTimeout)
		assert.Equal(t, time.Second, time.Since(began))
		assert.NotContains(t, s.seen("PATCH"), "ConfigMap0")
	})
}

func TestARefusalStopsTheRetriesThatWaitForASlot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const hang = 10 * time.Second
		objects := several("ConfigMap", 10*core.Concurrency)
		var refused time.Time
		s := onPatch(func(name string) error {
			time.Sleep(hang)
			if name != objects[len(objects)-1].GetName() {
				return webhookDown
			}
			refused = time.Now()
			return answerOf(http.StatusUnprocessableEntity, metav1.StatusReasonInvalid, "no")
		})
		_, err := s.client(t).Apply(t.Context(), objects, Options{})
		require.ErrorIs(t, err, ErrRefused)
		assert.LessOrEqual(t, time.Since(refused), 2*hang)
	})
}
