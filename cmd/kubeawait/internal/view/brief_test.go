package view

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/utils/ptr"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/awaiters"
)

// pipeline is a run with no terminal.
type pipeline struct {
	view  *View
	clock *clockwork.FakeClock
	log   output
	items []apply.Item
}

// inPipeline shows the items, to which nothing has happened yet, plays the run, and returns all that it printed.
func inPipeline(t *testing.T, items []apply.Item, play func(*pipeline)) (log string) {
	synctest.Test(t, func(t *testing.T) {
		p := &pipeline{clock: clockwork.NewFakeClock(), items: items}
		p.view = Open(Config{Stdout: &p.log, Stderr: &p.log, Clock: p.clock})
		for _, it := range items {
			p.view.Update(it)
		}
		play(p)
		p.pass(0)
		require.NoError(t, p.view.Close(apply.Report{Items: items}, nil))
		log = p.log.next()
	})
	return log
}

func (p *pipeline) pass(seconds int) {
	synctest.Wait()
	for range seconds {
		p.clock.Advance(time.Second)
		synctest.Wait()
	}
}

func (p *pipeline) write(i int, action apply.Action) {
	p.items[i].Action = action
	p.view.Update(p.items[i])
}

func (p *pipeline) see(i int, state awaiters.State, message string, causes ...awaiters.Cause) {
	it := &p.items[i]
	it.Result.State, it.Result.Message, it.Result.Causes = state, message, causes
	it.Done, it.Result.Confirmed = state == awaiters.Ready, state == awaiters.Ready
	p.view.Update(*it)
}

func unwritten(kinds ...string) (items []apply.Item) {
	for i, kind := range kinds {
		items = append(items, ofKind(kind, item(i, fmt.Sprint("app-", i), "", "")))
	}
	return items
}

func TestALogOf35HealthyObjectsHasAtMost70Lines(t *testing.T) {
	probe := awaiters.Cause{Summary: `container "app" is running but does not pass its probe`, Reason: "Unhealthy"}
	log := inPipeline(t, unwritten(strings.Fields(strings.Repeat("Deployment ", 35))...), func(p *pipeline) {
		for i := range 35 {
			p.write(i, apply.Created)
			p.see(i, awaiters.Unobserved, "its controller has not yet seen this change")
			p.see(i, awaiters.Progressing, "0 of 2 pods available", probe)
		}
		p.pass(20)
		for i := range 35 {
			p.see(i, awaiters.Progressing, "1 of 2 pods available")
			p.pass(2)
			p.see(i, awaiters.Ready, "2 pods available")
		}
	})
	assert.LessOrEqual(t, strings.Count(log, "\n"), 70, log)
	assert.Contains(t, log, "35 ready in 1m30s")
}

func TestALogSaysWhatChangedWhatIsSlowAndWhatIsInTrouble(t *testing.T) {
	items := unwritten("Job", "StatefulSet", "ConfigMap", "Service", "Deployment")
	items[0].Hook, items[1].Wave = "pre-upgrade", ptr.To(-1)
	items[2].Wave, items[3].Wave, items[4].Wave = ptr.To(0), ptr.To(0), ptr.To(0)
	crashes := func(times int) awaiters.Cause {
		return awaiters.Cause{Summary: fmt.Sprintf("it has crashed %d times", times), Reason: "CrashLoopBackOff"}
	}
	log := inPipeline(t, items, func(p *pipeline) {
		p.write(0, apply.Created)
		p.see(0, awaiters.Progressing, "1 active")
		p.pass(3)
		p.see(0, awaiters.Ready, "complete")
		p.write(1, apply.Updated)
		p.see(1, awaiters.Progressing, "0 of 1 pod ready")
		p.pass(45)
		p.see(1, awaiters.Ready, "1 pod ready")
		p.see(2, "", "retrying: the webhook is down")
		p.items[2].Result.Message = ""
		for i, action := range []apply.Action{apply.Updated, apply.Unchanged, apply.Updated} {
			p.write(2+i, action)
		}
		p.see(2, awaiters.Ready, "stored")
		p.see(3, awaiters.Ready, "stored")
		for times := range 3 {
			p.pass(1)
			p.see(4, awaiters.Progressing, "0 of 2 pods available", crashes(2+times))
		}
		p.see(4, awaiters.Ready, "2 pods available")
	})
	progress, _, _ := strings.Cut(log, "\nJob shop")
	assert.Equal(t, `[0:00] running the pre-upgrade hook Job shop/app-0
[0:03] Job shop/app-0: Ready: (pre-upgrade hook) complete
[0:03] wave -1: updated StatefulSet shop/app-1
[0:13] StatefulSet shop/app-1: Progressing: 0 of 1 pod ready
[0:43] still waiting for StatefulSet shop/app-1
[0:48] StatefulSet shop/app-1: Ready: 1 pod ready
[0:48] ConfigMap shop/app-2: retrying: the webhook is down
[0:48] wave 0: updated ConfigMap shop/app-2, Deployment shop/app-4
[0:48] ConfigMap shop/app-2: Ready: stored
[0:49] Deployment shop/app-4: it has crashed 2 times
[0:51] Deployment shop/app-4: Ready: 2 pods available`, progress)
}

func TestANewKindOfTroubleIsToldHoweverManyHaveAnother(t *testing.T) {
	log := inPipeline(t, unwritten(strings.Fields(strings.Repeat("Pod ", 10))...), func(p *pipeline) {
		for i := range 10 {
			p.see(i, awaiters.Progressing, "pending", awaiters.Cause{Summary: fmt.Sprintf("0 of %d nodes fit", i)})
		}
		p.see(9, awaiters.Progressing, "running", awaiters.Cause{Summary: "it crashed", Reason: "Error"})
	})
	assert.Len(t, regexp.MustCompile(`\[0:00\] .* nodes fit`).FindAllString(log, -1), maxWithSameTrouble)
	assert.Contains(t, log, "[0:00] Pod shop/app-9: it crashed\n")
}

func TestManyChangesAreCountedByKind(t *testing.T) {
	log := inPipeline(t, unwritten("Ingress", "Service", "Service", "NetworkPolicy", "NetworkPolicy", "Service"), func(p *pipeline) {
		for i := range p.items {
			p.write(i, apply.Created)
		}
	})
	assert.Contains(t, log, "[0:00] created 6 objects: 3 services, 2 networkpolicies, 1 ingress\n")
}

func TestAWriteIsToldAlthoughItsWaveIsNeverFinished(t *testing.T) {
	log := inPipeline(t, unwritten("Service", "Deployment"), func(p *pipeline) { p.write(0, apply.Created) })
	assert.Contains(t, log, "[0:00] created Service shop/app-0\n")
}
