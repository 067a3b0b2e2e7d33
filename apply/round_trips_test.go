package apply

import (
	"io"
	"net/http"
	"path"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/await"
)

const (
	roundTrip     = time.Second
	inventoryName = "kubeawait-release-r"
)

// objectStore keeps what is written to a server, by name. It checks the resourceVersion of an update.
type objectStore struct {
	mu      sync.Mutex
	objects map[string]*unstructured.Unstructured
	version int
}

func (s *objectStore) answer(request *http.Request) any {
	name, sent := path.Base(request.URL.Path), &unstructured.Unstructured{}
	if request.Body != nil {
		if body, _ := io.ReadAll(request.Body); sent.UnmarshalJSON(body) == nil && request.Method == http.MethodPost {
			name = sent.GetName()
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	stored := s.objects[name]
	switch method := request.Method; {
	case stored == nil && method != http.MethodPost && method != http.MethodPatch:
		return nil
	case method == http.MethodGet:
		return stored
	case method == http.MethodDelete:
		delete(s.objects, name)
		return stored
	case method == http.MethodPost && stored != nil:
		return answerOf(http.StatusConflict, metav1.StatusReasonAlreadyExists, "it exists")
	case method == http.MethodPut && sent.GetResourceVersion() != stored.GetResourceVersion():
		return answerOf(http.StatusConflict, metav1.StatusReasonConflict, "it has been modified")
	}
	s.version++
	sent.SetUID("uid")
	sent.SetResourceVersion(strconv.Itoa(s.version))
	if methodOf(request) != "CHECK" {
		s.objects[name] = sent
	}
	return sent
}

func newObjectStore() *objectStore {
	return &objectStore{objects: map[string]*unstructured.Unstructured{}}
}

// near returns a server that answers at once.
func (s *objectStore) near() *server { return &server{extra: s.answer} }

// distant returns a server whose answers take a round trip. It calls before ahead of each.
func (s *objectStore) distant(before func(*http.Request)) *server {
	return &server{extra: s.answer, intercept: func(request *http.Request) error {
		time.Sleep(roundTrip)
		before(request)
		return nil
	}}
}

// twoStages returns a ServiceAccount, and a Secret and a ConfigMap that are written after it.
func twoStages(t *testing.T, value string) []*unstructured.Unstructured {
	return []*unstructured.Unstructured{
		object(t, `apiVersion: v1, kind: ServiceAccount, metadata: {name: account}`),
		object(t, `apiVersion: v1, kind: Secret, metadata: {name: token}`),
		object(t, `apiVersion: v1, kind: ConfigMap, metadata: {name: site}, data: {a: `+value+`}`),
	}
}

func TestRoundTripsOfAnApply(t *testing.T) {
	for name, c := range map[string]struct {
		value   string
		options Options
		want    time.Duration
	}{
		"discovery, reads, check, writes": {"old", Options{}, 4},
		"two edits of the inventory":      {"old", Options{Release: "r", Prune: true}, 6},
		"a change keeps its stage":        {"new", Options{Release: "r", Prune: true}, 7},
		"with no check, all do":           {"old", Options{Release: "r", NoCheck: true}, 6},
	} {
		bubble(t, name, func(t *testing.T) {
			store := newObjectStore()
			_, err := store.near().client(t).Apply(t.Context(), twoStages(t, "old"), c.options)
			require.NoError(t, err)

			s, began := store.distant(func(*http.Request) {}), time.Now()
			_, err = s.client(t).Apply(t.Context(), twoStages(t, c.value), c.options)
			require.NoError(t, err)
			assert.Equal(t, c.want*roundTrip, time.Since(began))
			assert.ElementsMatch(t, []string{"account", "token", "site"}, s.seen("PATCH"), "a dry run stands for no write")
		})
	}
}

func TestAnInventoryThatChangesDuringTheCheckLosesNoEntry(t *testing.T) {
	for name, exists := range map[string]bool{"it is updated": true, "it is created": false} {
		bubble(t, name, func(t *testing.T) {
			store, options := newObjectStore(), Options{Release: "r"}
			if exists {
				_, err := store.near().client(t).Apply(t.Context(), twoStages(t, "old"), options)
				require.NoError(t, err)
			}
			s := store.distant(func(request *http.Request) {
				if methodOf(request) == "CHECK" && path.Base(request.URL.Path) == "site" {
					_, err := store.near().client(t).Apply(t.Context(), several("ConfigMap", 1), options)
					assert.NoError(t, err)
				}
			})
			_, err := s.client(t).Apply(t.Context(), twoStages(t, "old"), options)
			require.NoError(t, err)

			report, err := store.near().client(t).Status(t.Context(), nil, options)
			require.Len(t, report.Items, 4, err)
			assert.Equal(t, "ConfigMap0", report.Items[3].Ref.Name)
		})
	}
}

func TestTheInventoryIsReadAgainUnlessItsLastEditIsAsRecent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, options := newObjectStore(), Options{Release: "r"}
		_, err := store.near().client(t).Apply(t.Context(), twoStages(t, "old"), options)
		require.NoError(t, err)

		s, edits := store.distant(func(*http.Request) {}), 0
		s.extra = func(request *http.Request) any {
			answer := store.answer(request)
			if request.Method != http.MethodPut {
				return answer
			}
			edits++
			if edits == 2 { // the answer is held up, while another run deletes the release
				time.Sleep(roundTrip)
				delete(store.objects, inventoryName)
			}
			return answer
		}
		_, err = s.client(t).Apply(t.Context(), twoStages(t, "old"), options)
		require.ErrorIs(t, err, await.ErrSuperseded)
	})
}

func TestTheInventoryIsAlwaysReadBeforeAPrune(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, options := newObjectStore(), Options{Release: "r", Prune: true}
		_, err := store.near().client(t).Apply(t.Context(), twoStages(t, "old"), options)
		require.NoError(t, err)

		s := store.distant(func(*http.Request) {})
		_, err = s.client(t).Apply(t.Context(), twoStages(t, "old")[:2], options)
		require.NoError(t, err)
		reads := s.seen("GET")
		assert.Equal(t, []string{inventoryName, "site"}, reads[4:6], "they follow discovery and the first three reads")
	})
}

func TestALostInventoryCostsNoSecondReadOfAnObject(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, options := newObjectStore(), Options{Release: "r"}
		report, err := store.near().client(t).Apply(t.Context(), twoStages(t, "old"), options)
		require.NoError(t, err)
		delete(store.objects, inventoryName)
		for _, item := range report.Items {
			options.Host.Objects = append(options.Host.Objects, item.Ref)
		}

		s := store.distant(func(*http.Request) {})
		_, err = s.client(t).Apply(t.Context(), twoStages(t, "old")[:2], options)
		require.NoError(t, err)
		assert.ElementsMatch(t, []string{"v1", inventoryName, inventoryName, "account", "token", "site"}, s.seen("GET"))
		report, err = store.near().client(t).Status(t.Context(), nil, Options{Release: "r"})
		assert.Len(t, report.Items, 3, err)
	})
}
