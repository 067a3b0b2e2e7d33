package apply

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/await"
)

// helmServer stores the Helm release "app" in a resource, and forbids watches of it. Each list shows the
// next of the histories, in which "9:deployed" is a revision. The release's one object, a ServiceAccount, exists.
func helmServer(resource string, histories ...string) *server {
	var revisions []map[string]any
	list := func(items ...map[string]any) any {
		return map[string]any{"apiVersion": "v1", "kind": "List", "metadata": map[string]any{"resourceVersion": "1"}, "items": items}
	}
	account := map[string]any{"apiVersion": "v1", "kind": "ServiceAccount", "metadata": map[string]any{"name": "web", "namespace": "shop", "uid": "u", "resourceVersion": "1"}}
	return &server{extra: func(request *http.Request) any {
		switch last := path.Base(request.URL.Path); {
		case request.URL.Query().Has("watch"):
			return answerOf(http.StatusForbidden, metav1.StatusReasonForbidden, `cannot watch resource "any"`)
		case last == resource:
			revisions = storedRevisions(resource, histories[0])
			histories = histories[min(1, len(histories)-1):]
			return list(revisions...)
		case last == "secrets":
			return list()
		case last == "serviceaccounts":
			return list(account)
		case strings.HasSuffix(request.URL.Path, "/shop/serviceaccounts/web"):
			return account
		case strings.HasPrefix(last, "sh.helm."):
			return revisions[slices.IndexFunc(revisions, func(stored map[string]any) bool { return stored["metadata"].(map[string]any)["name"] == last })]
		}
		return nil
	}}
}

// storedRevisions gives each revision a manifest of its own, unless it ends in ":same".
func storedRevisions(resource, history string) (stored []map[string]any) {
	for _, revision := range strings.Fields(history) {
		parts := strings.Split(revision, ":")
		manifest := "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: web}\n"
		if len(parts) == 2 {
			manifest += "# " + parts[0]
		}
		description := map[string]string{"failed": "refused hunter2hunter2", "deployed": "Rollback to 1"}[parts[1]]
		record, _ := json.Marshal(map[string]any{
			"namespace": "shop", "manifest": manifest, "config": map[string]any{"password": "hunter2hunter2"},
			"info": map[string]any{"status": parts[1], "description": description},
		})
		kind, packed := "ConfigMap", base64.StdEncoding.EncodeToString(record)
		if resource == "secrets" {
			kind, packed = "Secret", base64.StdEncoding.EncodeToString([]byte(packed))
		}
		stored = append(stored, map[string]any{"apiVersion": "v1", "kind": kind, "data": map[string]any{"release": packed}, "metadata": map[string]any{
			"name": "sh.helm.release.v1.app.v" + parts[0], "uid": parts[0], "resourceVersion": parts[1], "labels": map[string]any{"status": parts[1]},
		}})
	}
	return stored
}

func TestWaitHelm(t *testing.T) {
	for histories, want := range map[string]struct {
		reason error
		says   string
	}{
		"10:deployed 9:failed 11-copy:failed":                      {nil, "revision 10 is a rollback, since revision 9 failed"},
		"1:pending-install > 1:pending-install > 1:deployed":       {nil, "revision 1 is deployed"},
		"3:pending-rollback > 3:deployed":                          {nil, "ServiceAccount shop/web Ready"},
		"1:deployed:same > 1:superseded:same 2:deployed:same":      {nil, "ServiceAccount shop/web Ready"},
		"1:deployed 2:failed":                                      {await.ErrFailed, "Helm release default/app failed: revision 2: refused [redacted]"},
		"2:pending-upgrade > 2:failed 3:deployed":                  {await.ErrFailed, "revision 2 failed, and revision 3 has replaced it: refused [redacted]"},
		"2:pending-upgrade > 3:deployed":                           {await.ErrSuperseded, "revision 3 has replaced revision 2"},
		"2:pending-upgrade > 2:pending-upgrade 3:pending-rollback": {await.ErrSuperseded, "revision 3 has replaced revision 2"},
		"2:deployed > 2:superseded 3:deployed":                     {await.ErrSuperseded, "revision 3 has replaced revision 2"},
		"2:pending-upgrade":                                        {await.ErrTimeout, "revision 2 is still pending-upgrade"},
		"1:pending-install > ":                                     {await.ErrGone, "no longer stored"},
		"1:deployed > 1:uninstalling":                              {await.ErrGone, "is being uninstalled"},
		"1:uninstalled":                                            {await.ErrGone, "was uninstalled"},
		"":                                                         {await.ErrGone, "there is no Helm release app in namespace default"},
		"1:superseded":                                             {await.ErrFailed, "no later revision"},
		"1:unknown":                                                {await.ErrFailed, "is unknown"},
		"1:":                                                       {await.ErrInvalid, "revision 1 of the Helm release default/app cannot be read"},
	} {
		for _, resource := range []string{"secrets", "configmaps"} {
			synctest.Test(t, func(t *testing.T) {
				report, err := helmServer(resource, strings.Split(histories, ">")...).client(t).WaitHelm(t.Context(), "app", Options{})
				require.ErrorIs(t, err, want.reason, histories)
				shown := fmt.Sprintln(err)
				for _, item := range report.Items {
					shown += fmt.Sprintln(item.Ref, item.Result.State, item.Result.Message, item.Result.Warnings, item.Err)
				}
				assert.Contains(t, shown, want.says, histories)
				assert.NotContains(t, shown, "hunter2", histories)
			})
		}
	}
}

func TestAPendingHelmRevisionHasTheCallersDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, began := helmServer("secrets", "1:superseded 2:deployed 3:pending-upgrade"), time.Now()
		report, err := s.client(t).StatusHelm(t.Context(), "app", Options{})
		require.ErrorIs(t, err, await.ErrNotReady)
		assert.Len(t, report.Items, 2)
		assert.Zero(t, time.Since(began), "a status does not wait")

		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		_, err = s.client(t).WaitHelm(ctx, "app", Options{})
		require.ErrorIs(t, err, await.ErrTimeout)
		assert.Equal(t, time.Hour, time.Since(began))
		bodies := slices.DeleteFunc(s.seen(http.MethodGet), func(name string) bool { return !strings.HasPrefix(name, "sh.helm.") })
		assert.Equal(t, []string{"sh.helm.release.v1.app.v3", "sh.helm.release.v1.app.v3"}, bodies, "each call reads only the newest, once")
	})
}

func TestAHelmReleaseThatRBACHidesIsNotCalledMissing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &server{intercept: func(request *http.Request) error {
			if path.Base(request.URL.Path) == "secrets" {
				return answerOf(http.StatusForbidden, metav1.StatusReasonForbidden, `User "ci" cannot list resource "secrets"`)
			}
			return nil
		}}
		_, err := s.client(t).WaitHelm(t.Context(), "app", Options{})
		require.ErrorIs(t, err, await.ErrUnobservable)
		assert.ErrorContains(t, err, "takes list and get on the Secrets")
	})
}
