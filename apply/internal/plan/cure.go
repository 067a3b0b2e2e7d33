package plan

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/internal/resources"
)

// governs has the built-in kinds that admission reads, each with the refusals that it can cause.
var governs = map[string]*regexp.Regexp{
	"ResourceQuota":      regexp.MustCompile(`quota`),
	"LimitRange":         regexp.MustCompile(`quota|(usage|ratio) per `),
	"ServiceAccount":     regexp.MustCompile(`service ?account`),
	"StorageClass":       regexp.MustCompile(`storage ?class`),
	"PriorityClass":      regexp.MustCompile(`priority ?class`),
	"RuntimeClass":       regexp.MustCompile(`runtime ?class`),
	"IngressClass":       regexp.MustCompile(`ingress ?class`),
	"Role":               aboutRights,
	"ClusterRole":        aboutRights,
	"RoleBinding":        aboutRights,
	"ClusterRoleBinding": aboutRights,
}

var (
	aboutRights = regexp.MustCompile(`cannot \w+ resource|rbac`)
	// missing is a refusal for lack of something that a hook may make.
	missing = regexp.MustCompile(`not found|not exist|was found|no params found`)
)

// Cures says which refusals of a dry run the real run may cure, by what it writes before the object's turn.
type Cures struct {
	plan     Plan
	inputs   []core.Input
	changing map[int]bool
	// Of the inputs that change: the earliest of each kind, those of each name, and the earliest of all that is no hook.
	firstOfKind map[string]int
	byName      map[string][]int
	earliest    *Turn
	// firstDefiner is the earliest of them that may change a CRD.
	firstDefiner *Turn
	// byValue has those of them whose live object has a node port, an address or a host.
	byValue map[string][]int
}

// Cures takes the inputs that the run would create or change, or of which that is not known.
func (p Plan) Cures(inputs []core.Input, changing []int) Cures {
	c := Cures{plan: p, inputs: inputs, changing: map[int]bool{}, firstOfKind: map[string]int{}, byName: map[string][]int{}, byValue: map[string][]int{}}
	for _, i := range changing {
		in, turn := inputs[i], p.turns[i]
		c.changing[i], c.byName[in.Ref.Name] = true, append(c.byName[in.Ref.Name], i)
		if first, seen := c.firstOfKind[in.Ref.Kind]; resources.BuiltIn(in.Kind().Group) && (!seen || c.before(i, first)) {
			c.firstOfKind[in.Ref.Kind] = i
		}
		for _, value := range exclusiveValues(in.Live) {
			c.byValue[value] = append(c.byValue[value], i)
		}
		if turn.phase == mainPhase && (c.earliest == nil || compare(turn, *c.earliest) < 0) {
			c.earliest = &turn
		}
		if mayDefineKinds(in) && (c.firstDefiner == nil || compare(turn, *c.firstDefiner) < 0) {
			c.firstDefiner = &turn
		}
	}
	return c
}

func compare(a, b Turn) int {
	return cmp.Or(cmp.Compare(a.phase, b.phase), cmp.Compare(a.round, b.round), cmp.Compare(a.stage, b.stage))
}

func (c Cures) before(i, j int) bool { return compare(c.plan.turns[i], c.plan.turns[j]) < 0 }

// Schema reports whether an object that does not fit its kind's schema may fit by its turn.
func (c Cures) Schema(i int) bool {
	in := c.inputs[i]
	if in.Definer != nil {
		return slices.ContainsFunc(c.byName[in.Definer.Ref.Name], func(other int) bool { return c.inputs[other].Position == in.Definer.Position })
	}
	// A hook or an earlier wave may upgrade a CRD that is not in the input.
	turn, first := c.plan.turns[i], c.firstDefiner
	follows := first != nil && cmp.Or(cmp.Compare(first.phase, turn.phase), cmp.Compare(first.round, turn.round)) < 0
	isDefiner := func(other int) bool { return c.changing[other] && mayDefineKinds(c.inputs[other]) }
	return in.MayBeCustom() && (follows || slices.ContainsFunc(turn.dependsOn, isDefiner))
}

// Admission reports whether an object that RBAC or admission has refused, with the message, may pass by its turn.
func (c Cures) Admission(i int, message string) bool {
	in, lower := c.inputs[i], strings.ToLower(message)
	isOwnNamespace := func(other int) bool { return c.inputs[other].Kind() == core.Namespace }
	if c.followsDeclared(i) || c.followsHook(i) && missing.MatchString(lower) || slices.ContainsFunc(c.byName[in.Ref.Namespace], isOwnNamespace) {
		return true
	}
	if strings.Contains(lower, "no params found") && c.earliest != nil && compare(*c.earliest, c.plan.turns[i]) < 0 {
		return true // a policy's parameters may be of any kind, and are not named
	}
	for kind, about := range governs {
		if first, ok := c.firstOfKind[kind]; ok && c.before(first, i) && about.MatchString(lower) {
			return true
		}
	}
	for word := range wordsOf(message) {
		if slices.ContainsFunc(c.byName[word], func(other int) bool {
			// Objects of one application often share a name, and each refusal has the object's own.
			meant := word != in.Ref.Name || strings.Contains(lower, strings.ToLower(c.inputs[other].Ref.Kind))
			return meant && c.before(other, i)
		}) {
			return true
		}
	}
	return false
}

// Taken reports whether another input holds what the object was refused, such as a node port, and may give it up.
func (c Cures) Taken(i int, message string) bool {
	for word := range wordsOf(message) {
		if slices.ContainsFunc(c.byValue[word], func(other int) bool { return other != i && c.inputs[other].Kind() == c.inputs[i].Kind() }) {
			return true
		}
	}
	return false
}

// followsDeclared reports whether the object is declared to wait for something that changes.
func (c Cures) followsDeclared(i int) bool {
	turn := c.plan.turns[i]
	laterWave := c.earliest != nil && (turn.phase > mainPhase || turn.phase == mainPhase && turn.round > c.earliest.round)
	return laterWave || slices.ContainsFunc(turn.dependsOn, func(dependency int) bool { return c.changing[dependency] })
}

func (c Cures) followsHook(i int) bool {
	turn := c.plan.turns[i]
	return turn.phase > prePhase && c.plan.Pre != nil || turn.phase != mainPhase && turn.round > 0
}
