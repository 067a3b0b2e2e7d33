package view

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vbauerster/mpb/v8/cwriter"
	"k8s.io/utils/ptr"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/awaiters"
)

// afterAWait returns the rows of items whose waits began at the start, and whose last change came after 5 s.
func afterAWait(items ...apply.Item) (rows []row) {
	for _, it := range items {
		r := rowOf(it)
		r.changed = 5 * time.Second
		rows = append(rows, r)
	}
	return rows
}

func sampleRows() []row {
	web, api := item(1, "web", awaiters.Progressing, "1 of 2 pods available"), item(3, "api", awaiters.Progressing, "0 of 2 pods available")
	web.Result.Done, web.Result.Total = 1, 2
	api.Result.Causes = []awaiters.Cause{{Summary: "image not found: 画像"}}
	rows := afterAWait(item(0, "db", awaiters.Ready, "1 pod available"), web, item(2, "cache", awaiters.Ready, "1 pod available"), api)
	return append(rows, rowOf(ofKind("ConfigMap", item(4, "web", awaiters.Ready, "stored"))))
}

func picture(rows []row, width, height int) string {
	return "\n" + strings.Join(frame{width: width, height: height, elapsed: 65 * time.Second}.lines(rows, ""), "\n")
}

func TestFrame(t *testing.T) {
	assert.Equal(t, `
Deployment db     Ready        [==========]   0:05  1 pod available
Deployment web    Progressing  [====>-----]   1:05  1 of 2 pods available
Deployment cache  Ready        [==========]   0:05  1 pod available
Deployment api    Progressing  [----------]   1:05  0 of 2 pods available
    image not found: 画像
[1:05] 3 of 5 finished in shop; not shown: 1 ready`, picture(sampleRows(), 120, 24), "what needed no wait has no row")
	assert.Equal(t, `
Deployment web    Progressing   1:05  1 of 2 pods available
Deployment api    Progressing   1:05  0 of 2 pods available
    image not found: 画像
[1:05] 3 of 5 finished in shop; not shown: 3 ready`, picture(sampleRows(), 80, 6), "finished rows fold away")
	assert.Equal(t, `
Deployment api    Progressing
    image not found: 画像
[1:05] 3 of 5 finished in shop; not shown: 3 rea…`, picture(sampleRows(), 50, 5), "trouble wins the room")
}

func chartRows() []row {
	migrate := ofKind("Job", item(0, "shop-storefront-migrate", awaiters.Ready, "complete"))
	db := ofKind("StatefulSet", item(1, "shop-postgresql", awaiters.Ready, "1 pod available"))
	web := item(2, "shop-storefront-applicationset-controller", awaiters.Progressing, "0 of 2 pods updated and available, 2 old left")
	web.Result.Causes = []awaiters.Cause{{Summary: `image "registry.example.com/team/storefront/controller:2.31.0" cannot be pulled: not found`}}
	ingress, smoke := ofKind("Ingress", item(3, "shop", "", "")), ofKind("Job", item(4, "shop-smoke-test", "", ""))
	migrate.Hook, db.Wave, web.Wave, ingress.Wave, smoke.Hook = "pre-upgrade", ptr.To(-1), ptr.To(0), ptr.To(1), "post-upgrade"
	rows := afterAWait(migrate, db, web, ingress, smoke)
	for i := range 18 {
		config := ofKind("ConfigMap", item(5+i, fmt.Sprint("config-", i), awaiters.Ready, "stored"))
		config.Wave = ptr.To(0)
		rows = append(rows, rowOf(config))
	}
	return rows
}

func TestAChartAt80ColumnsKeepsItsNamesAndItsCause(t *testing.T) {
	assert.Equal(t, `
pre-upgrade hooks: 1 ready
  Job shop-storefront-migrate                           Ready         0:05
wave -1: 1 ready
  StatefulSet shop-postgresql                           Ready         0:05
wave 0: 1 progressing, 18 ready
  Deployment shop-storefront-applicationset-controller  Progressing   1:05
      image "registry.example.com/team/storefront/controller:2.31.0" cannot be
      pulled: not found
wave 1: 1 pending
post-upgrade hooks: 1 pending
[1:05] 20 of 23 finished in shop`, picture(chartRows(), 80, 24))
}

func TestNamesKeepTheirNamespacesIfTheyDiffer(t *testing.T) {
	other := item(1, "web", awaiters.Progressing, "")
	other.Ref.Namespace = "blog"
	assert.Regexp(t, `shop/web .*\n.* blog/web .*\n.* 0 of 2 finished$`, picture(afterAWait(item(0, "web", awaiters.Progressing, ""), other), 80, 24))
}

func TestFrameFitsEveryWindow(t *testing.T) {
	long := rowOf(item(5, strings.Repeat("長い名前", 20), awaiters.Progressing, strings.Repeat("long words ", 50)+strings.Repeat("x", 200)))
	for _, rows := range [][]row{append(sampleRows(), long), chartRows()} {
		for width := 1; width < 130; width++ {
			for height := 3; height < 15; height++ {
				lines := frame{width: width, height: height, elapsed: 3 * time.Hour}.lines(rows, "")
				require.Less(t, len(lines), height-1)
				for _, line := range lines {
					require.Less(t, widthOf(line), width, line)
				}
			}
		}
	}
}

func TestColourOnlyMarksTheState(t *testing.T) {
	coloured := frame{width: 120, height: 24, palette: true}.lines(sampleRows(), "")[0]
	plain := frame{width: 120, height: 24}.lines(sampleRows(), "")[0]
	assert.Equal(t, strings.Replace(plain, "Ready      ", "\x1b[32mReady      \x1b[0m", 1), coloured)
}

func TestScreenReplacesOnlyItsPassingLines(t *testing.T) {
	var terminal bytes.Buffer
	s := screen{Writer: cwriter.New(&terminal), out: &terminal}
	s.draw(nil, []string{"a", "b"})
	s.draw(nil, []string{"a", "b"})
	s.draw([]string{"warning"}, []string{"c"})
	s.draw(nil, nil)
	assert.Equal(t, "\r\na\nb\n\r\x1b[2A\x1b[Jwarning\nc\n\r\x1b[1A\x1b[J", terminal.String())
}
