package plan

import (
	"math"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/internal/owners"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/status"
)

// The phases of a wave. The first three are repeated where a declared dependency puts an object after one of a later phase.
const (
	// managed are objects that need a controller, and are unlikely to be part of one. Custom resources
	// without a finalizer go with them, since a GatewayClass, for one, is held until its Gateways are gone.
	managed = iota
	// heldParts have a controller's finalizer, but a controller may need them for the managed ones.
	heldParts
	// inTheWay depend on an object of those two phases.
	inTheWay
	phasesPerRound

	// usersOfHeld are the Users of a Standoff.
	usersOfHeld = math.MaxInt - 1
	// controllers are all the others. Any of them may be part of a controller.
	controllers = math.MaxInt
)

// phase is objects that are all gone before the next phase begins.
type phase struct {
	stages [][]int
	// last says that it is that of the controllers.
	last bool
}

// phases divides a wave.
func (w wave) phases() (phases []phase, standoff Standoff) {
	users := w.users(w.objects)
	holders := w.holders(users)
	turns := w.turns(holders)
	standoff = w.standoff(holders, users, turns)
	for _, i := range standoff.Users {
		turns[i] = usersOfHeld
	}
	stageOf := map[int]int{}
	for _, i := range w.objects {
		stageOf[i] = stage(w.Inputs[i])
		if turns[i] < usersOfHeld && turns[i]%phasesPerRound == managed {
			stageOf[i] = customResources
		}
	}
	for _, i := range slices.Backward(w.objects) { // no object is requested later than one that waits for it
		for _, dependent := range w.dependents[i] {
			turns[dependent] = min(turns[dependent], turns[i])
			if turns[dependent] == turns[i] {
				stageOf[dependent] = max(stageOf[dependent], stageOf[i])
			}
		}
	}
	for _, group := range ranked(w.objects, func(i int) int { return turns[i] }) {
		phases = append(phases, phase{ranked(group, func(i int) int { return -stageOf[i] }), turns[group[0]] == controllers})
	}
	return phases, standoff
}

// turns returns the phase of each object, as a number to sort by.
func (w wave) turns(holders map[int]bool) map[int]int {
	turns, defined, backends := map[int]int{}, w.definedKinds(), w.backends()
	for _, i := range w.objects {
		in := w.Inputs[i]
		needsItsServer := defined[in.Kind()] || defined[schema.GroupKind{Group: in.Kind().Group}]
		mayBeAwaited := len(holders) > 0 && (!resources.BuiltIn(in.Kind().Group) || w.is(i, "Ingress"))
		switch {
		case holders[i] && (w.mayBePart(i) || backends[core.KeyOf(in.Ref)]):
			turns[i] = heldParts
		case holders[i]:
			turns[i] = managed
		case (needsItsServer || mayBeAwaited) && !slices.ContainsFunc(w.dependents[i], func(d int) bool { return turns[d] != managed }):
			turns[i] = managed
		case needsItsServer:
			turns[i] = heldParts
		default:
			turns[i] = controllers
		}
	}
	for _, i := range slices.Backward(w.objects) {
		for _, dependent := range w.dependents[i] {
			if turns[i] != controllers && turns[dependent] == controllers {
				turns[dependent] = inTheWay
			}
		}
	}
	for _, i := range w.objects {
		for _, dependent := range w.dependents[i] {
			if behind := turns[dependent] - turns[i]; behind > 0 {
				turns[i] += (behind + phasesPerRound - 1) / phasesPerRound * phasesPerRound
			}
		}
	}
	return turns
}

// holders returns the objects that need a controller in order to go, and the PVCs that such a volume waits for.
func (w wave) holders(users graph) map[int]bool {
	holders := map[int]bool{}
	for _, i := range w.objects {
		if !w.holds(i) {
			continue
		}
		holders[i] = true
		if w.is(i, volumeKind) {
			for _, claim := range users[i] {
				holders[claim] = true
			}
		}
	}
	return holders
}

func (r Removal) holds(i int) bool {
	live := r.Inputs[i].Live
	return live != nil && (r.HoldsBeneath[i] || owners.NeedsController(live.GetFinalizers()))
}

// mayBePart reports whether an object is of a kind that controllers are made of.
func (r Removal) mayBePart(i int) bool {
	return podSpecOf(r.Inputs[i]) != nil || r.is(i, "ConfigMap", "Secret", "ServiceAccount", "Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding",
		"NetworkPolicy", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration", core.APIService.Kind, core.CRD.Kind, core.Namespace.Kind)
}

// is reports whether an object is of one of these built-in kinds.
func (r Removal) is(i int, kinds ...string) bool {
	return slices.Contains(kinds, r.Inputs[i].Ref.Kind) && resources.BuiltIn(r.Inputs[i].Kind().Group)
}

// definedKinds returns the kinds whose live CRD is going and, with no kind, the groups whose APIService is.
func (r Removal) definedKinds() map[schema.GroupKind]bool {
	defined := map[schema.GroupKind]bool{}
	for _, i := range r.Going {
		if r.Inputs[i].Live != nil {
			kind, ok := definedKind(r.Inputs[i], status.Map(r.Inputs[i].Live.Object, "spec"))
			defined[kind] = defined[kind] || ok
		}
	}
	return defined
}

// standoff finds the holders that may be waiting for objects of the last phase, and those objects.
func (w wave) standoff(holders map[int]bool, users graph, turns map[int]int) (s Standoff) {
	if len(holders) == 0 {
		return s
	}
	hasRights, isUser, anyGuard := w.withRights(), map[int]bool{}, false
	for _, i := range w.objects {
		if !holders[i] {
			continue
		}
		guard, found := owners.GuardsUse(w.Inputs[i].Live.GetFinalizers()), users[i]
		switch {
		case w.is(i, volumeKind):
			found = users.beyond(i)
		case !guard && !w.is(i, claimKind): // a user with rights is more likely the finalizer's controller
			found = slices.DeleteFunc(slices.Clone(found), hasRights)
		}
		if guard || len(found) > 0 {
			s.Held, anyGuard = append(s.Held, i), anyGuard || guard
		}
		for _, user := range found {
			isUser[user] = true
		}
	}
	for _, i := range w.objects {
		// A guard may be about a use that we cannot see, as of a seccomp profile or a storage pool.
		mayUseAnything := anyGuard && (w.is(i, claimKind) || podSpecOf(w.Inputs[i]) != nil && !hasRights(i))
		if turns[i] == controllers && (isUser[i] || mayUseAnything) {
			s.Users = append(s.Users, i)
		}
	}
	return s
}
