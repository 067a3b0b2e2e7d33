package view

import (
	"errors"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/awaiters"
)

func printed(t *testing.T, config Config, items ...apply.Item) (stdout, stderr string) {
	var out, errs output
	config.Stdout, config.Stderr, config.Clock = &out, &errs, clockwork.NewFakeClock()
	require.NoError(t, Open(config).Close(apply.Report{Items: items}, nil))
	return out.next(), errs.next()
}

func TestDiffs(t *testing.T) {
	changed, hook, always := item(0, "web", "", ""), item(1, "migrate", "", ""), item(2, "always", "", "")
	changed.Action, changed.Diff = apply.Replaced, "--- a\n+++ b\n@@ -1,2 +1,2 @@\n-x\n+y\n z\n"
	hook.Action, hook.Hook, always.Action = apply.Created, "pre-upgrade", apply.Replaced

	stdout, stderr := printed(t, Config{Mode: Diff}, changed, hook, always)
	assert.Equal(t, "# Deployment shop/web would be replaced\n"+changed.Diff, stdout)
	assert.Equal(t, "note: an apply would run these hooks: Deployment shop/migrate\n"+
		"note: an apply would replace these, although they are unchanged: Deployment shop/always\n", stderr)
	assert.Equal(t, []string{"--- a", "+++ b", "\x1b[36m@@ -1,2 +1,2 @@\x1b[0m", "\x1b[31m-x\x1b[0m", "\x1b[32m+y\x1b[0m", " z"},
		diffs([]apply.Item{changed}, true)[1:])
}

func TestAHookShowsItsEvent(t *testing.T) {
	hook := item(0, "migrate", awaiters.Ready, "done")
	hook.Action, hook.Hook = apply.Replaced, "pre-upgrade"
	stdout, _ := printed(t, Config{}, hook)
	assert.Contains(t, stdout, "replaced  Ready  (pre-upgrade hook) done\n")
	stdout, _ = printed(t, Config{JSON: true}, hook)
	assert.Contains(t, stdout, `"action":"replaced","hook":"pre-upgrade"`)
	assert.Equal(t, "Deployment shop/migrate: Ready: (pre-upgrade hook) done", rowOf(hook).text())
}

func TestReleaseTable(t *testing.T) {
	var created time.Time
	releases := []apply.Release{
		{Namespace: "a", Name: "shop", Version: "v7\x1b[2J\t1", Size: 12, Age: 50 * time.Hour, Updated: created.Add(47 * time.Hour)},
		{Namespace: "b", Name: "bad", Err: errors.New("damaged")},
		{Namespace: "b", Name: "old", Deleted: true},
	}
	assert.Equal(t, `NAMESPACE  NAME  VERSION  SIZE  AGE   UPDATED
a          shop  v7 1     12    2d2h  3h ago
b          bad   -        ?     0s    0s ago (unreadable)
b          old   -        0     0s    0s ago (deleted, but for objects that had to stay)
`, releaseTable(releases, true))
	assert.Regexp(t, "^NAME  .*\nshop  ", releaseTable(releases, false))
}
