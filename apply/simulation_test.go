package apply_test

import (
	"cmp"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/kubeawait/kubeawait/apply/internal/fakecluster"
)

const simulatedHistories, shortHistories = 300, 10

// TestSimulationOfReleases applies, prunes and deletes releases in runs that are killed and overlap.
// A failure prints what happened, and the -rapid.seed that replays it. The histories are the same each time,
// unless -rapid.seed chooses others, or -rapid.checks asks for a number of random ones.
func TestSimulationOfReleases(t *testing.T) {
	given, count := map[string]bool{}, simulatedHistories
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	if testing.Short() {
		count = shortHistories * 5 // rapid runs a fifth under -short
	}
	if !given["rapid.checks"] {
		require.NoError(t, flag.Set("rapid.checks", fmt.Sprint(count)))
	}
	if !given["rapid.checks"] && !given["rapid.seed"] {
		require.NoError(t, flag.Set("rapid.seed", "1"))
	}
	rapid.Check(t, func(rt *rapid.T) {
		if err := checkEvents(histories.Draw(rt, "history").play(t)); err != nil {
			rt.Log(err)
			rt.Fatal("an invariant is broken") // rapid gives up shrinking if the text of a failure varies
		}
	})
}

// checkEvents returns the first broken invariant, after the events that led to it.
func checkEvents(events []event) error {
	l := &ledger{objects: map[key]*fact{}, listed: map[string]map[key]bool{}}
	for i, e := range events {
		if err := cmp.Or(l.check(e), l.checkTracked()); err != nil {
			return fmt.Errorf("\n%s\n%w", trace(events[:i+1]), err)
		}
	}
	return nil
}

func trace(events []event) string {
	var lines []string
	for _, e := range events {
		lines = append(lines, e.String())
	}
	return strings.Join(lines, "\n")
}

// check judges an event, and notes it.
func (l *ledger) check(e event) error {
	l.now++
	switch {
	case e.began != nil:
		l.begin(e.began)
		return nil
	case e.ended != nil:
		p := l.callOf(e.ended.name)
		p.ended = l.now
		return l.checkEnd(p)
	case e.write != nil:
		return cmp.Or(l.checkWrite(e.write), l.note(e.write))
	}
	err := l.checkRound()
	l.round = nil
	return err
}

func (l *ledger) checkWrite(write *fakecluster.Write) error {
	by, k := l.callOf(write.User), fakecluster.KeyOf(write.Object)
	if by == nil || k == inventoryKey(by.Release) {
		return nil
	}
	if write.Effect != fakecluster.Terminating {
		return l.checkWriteOrder(by, k)
	}
	err := l.checkDeletion(by, l.objects[k])
	if _, listed := by.version[k]; !listed {
		err = cmp.Or(err, l.checkRemovalOrder(by, l.objects[k]))
	}
	return err
}
