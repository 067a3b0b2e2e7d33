package apply_test

import (
	"fmt"
	"time"

	"pgregory.net/rapid"
)

// history is all that happens to one cluster. It is played in the same way each time.
type history struct {
	// Seed decides how long each request takes.
	Seed uint64
	// OwnNamespace says that the release shop has the Namespace of its inventory among its manifests.
	OwnNamespace bool
	// Start are the first manifests of the release shop.
	Start  []edit
	Rounds []round
}

// round is one run, and those that overlap with it.
type round struct {
	// Strangers are the slots in which someone else first creates an object, if there is none.
	Strangers []int
	// Hurried says that the cluster's controllers get no time to finish what the round before has left.
	Hurried bool
	First   run
	// Meanwhile run one after another, from when First is At a request, which is then held up for Pause.
	Meanwhile []run
	At        point
	Pause     time.Duration
}

// run is an apply, or the deletion of a release.
type run struct {
	Release       string
	Delete, Prune bool
	// Edits are made to the release's manifests first.
	Edits []edit
	// Killed says that it ends at the request KilledAt, which the server has Stored or not.
	Killed, Stored bool
	KilledAt       point
}

// point names one of a run's requests: its write of this number, or one of the few that follow that.
type point struct{ Write, Then int }

// edit puts an object into a slot of a release's manifests, or takes it out.
type edit struct {
	Slot   int
	Remove bool
	// MoveFrom is a slot to empty too, if it is not 0.
	MoveFrom int
	Spec     spec
}

// spec is what a manifest says.
type spec struct {
	Revision, Wave int
	// DependsOn is an earlier slot. It counts if that holds an ordinary object that is in no later wave.
	DependsOn int
	Keep      bool
	// Hook and Policy are the values of Helm's annotations. A hook's Wave is its weight.
	Hook, Policy string
	// A Job Takes a while, and then Fails or not.
	Takes time.Duration
	Fails bool
}

// oneIn shrinks to false.
func oneIn(t *rapid.T, n int, label string) bool {
	return rapid.Uint64().Draw(t, label)*0x9e3779b97f4a7c15>>32%uint64(n) == uint64(n-1)
}

// upTo is spread more evenly than rapid's ranges, which favour their ends.
func upTo(t *rapid.T, most int, label string) int {
	return int(rapid.Uint64().Draw(t, label) * 0x9e3779b97f4a7c15 >> 32 % uint64(most+1))
}

var histories = rapid.Custom(func(t *rapid.T) history {
	return history{
		Seed: rapid.Uint64().Draw(t, "seed"), OwnNamespace: oneIn(t, 4, "own namespace"),
		Start: rapid.SliceOfN(edits, 0, 8).Draw(t, "start"), Rounds: rapid.SliceOfN(rounds, 1, 5).Draw(t, "rounds"),
	}
})

var rounds = rapid.Custom(func(t *rapid.T) round {
	r := round{First: runs.Draw(t, "first"), Hurried: oneIn(t, 3, "hurried")}
	if oneIn(t, 3, "strangers") {
		r.Strangers = rapid.SliceOfN(rapid.IntRange(1, len(slots)-1), 1, 2).Draw(t, "slots")
	}
	if oneIn(t, 2, "overlaps") {
		r.Meanwhile, r.At = rapid.SliceOfN(runs, 1, 2).Draw(t, "meanwhile"), drawPoint(t)
		r.Pause = []time.Duration{0, 300 * time.Millisecond, 2 * time.Second, 40 * time.Second}[upTo(t, 3, "pause")]
	}
	return r
})

var runs = rapid.Custom(func(t *rapid.T) run {
	r := run{Release: shop, Delete: oneIn(t, 5, "delete")}
	if oneIn(t, 6, "other release") {
		r.Release = blog
	}
	if !r.Delete {
		r.Prune, r.Edits = !oneIn(t, 4, "no prune"), rapid.SliceOfN(edits, 0, 4).Draw(t, "edits")
	}
	if oneIn(t, 3, "killed") {
		r.Killed, r.Stored, r.KilledAt = true, rapid.Bool().Draw(t, "stored"), drawPoint(t)
	}
	return r
})

func drawPoint(t *rapid.T) point {
	p := point{Write: 1 + upTo(t, upTo(t, 14, "most"), "write")}
	if oneIn(t, 3, "follows") {
		p = point{p.Write - 1, 1 + upTo(t, 8, "then")}
	}
	return p
}

var (
	hookEvents = []string{
		"pre-install,pre-upgrade", "post-install,post-upgrade", "pre-install,pre-upgrade", "post-install,post-upgrade",
		"pre-install", "post-install", "pre-upgrade", "post-upgrade",
	}
	hookPolicies = []string{"", "hook-succeeded", "hook-failed", "before-hook-creation,hook-succeeded", "hook-succeeded,hook-failed"}
)

var edits = rapid.Custom(func(t *rapid.T) edit {
	e := edit{Slot: 1 + upTo(t, len(slots)-2, "slot"), Remove: oneIn(t, 3, "remove")}
	if e.Remove {
		return e
	}
	if oneIn(t, 3, "moves") {
		e.MoveFrom = upTo(t, len(slots)-1, "from")
	}
	isJob := slots[e.Slot].Kind == "Job"
	e.Spec = spec{Revision: upTo(t, 2, "revision"), Wave: upTo(t, 3, "wave") / 2}
	if isJob {
		e.Spec.Takes, e.Spec.Fails = time.Duration(upTo(t, 3, "takes"))*700*time.Millisecond, oneIn(t, 6, "fails")
	}
	if isJob && oneIn(t, 2, "hook") || oneIn(t, 6, "hook") {
		e.Spec.Hook, e.Spec.Policy = hookEvents[upTo(t, len(hookEvents)-1, "events")], hookPolicies[upTo(t, len(hookPolicies)-1, "policy")]
		return e
	}
	e.Spec.Keep = !isJob && oneIn(t, 6, "keep")
	if oneIn(t, 2, "depends") {
		e.Spec.DependsOn = upTo(t, e.Slot-1, "on")
	}
	return e
})

func (p point) String() string { return fmt.Sprintf("write %d+%d", p.Write, p.Then) }
