package awaiters

import (
	"cmp"

	"github.com/kubeawait/kubeawait/internal/status"
)

const gatewayGroup = "gateway.networking.k8s.io"

// gatewayProgrammed only warns of a bad listener, whose certificate may be issued
// for this very Gateway, and later.
func gatewayProgrammed(s Snapshot) Verdict {
	v := requireTrue(s, status.Conditions(s.Live), "Accepted", "Programmed")
	listeners, _ := status.Of(s.Live)["listeners"].([]any)
	for _, listener := range listeners {
		conditions := status.ConditionsIn(listener)
		for _, conditionType := range []string{"Accepted", "ResolvedRefs", "Programmed"} {
			if c, _ := conditions.Find(conditionType); c.False() && !isStale(s, c) {
				v = v.Warning("listener %v: %s", status.Field(listener, "name"), c)
				break
			}
		}
	}
	return v
}

// routeAccepted goes by the parents in the spec. The status lacks a parent whose
// controller has not answered, and may still list one that was removed.
func routeAccepted(s Snapshot) Verdict {
	refs, _ := status.Field(s.Live.Object, "spec", "parentRefs").([]any)
	if len(refs) == 0 {
		return stored(s).Warning("it has no parentRefs, so no gateway serves it")
	}
	v, done := Ready.Because("accepted by every parent"), 0
	for _, ref := range refs {
		if answer := parentAnswer(s, readParent(s, ref)); answer.State == Ready {
			done++
		} else if v.State == Ready {
			v = answer
		}
	}
	v.Done, v.Total = done, len(refs)
	return v.Wanting("Accepted=True and ResolvedRefs=True from every parent")
}

func parentAnswer(s Snapshot, parent routeParent) Verdict {
	v := Progressing.Because("no answer yet; it may not exist, or have no controller")
	entries, _ := status.Of(s.Live)["parents"].([]any)
	for _, entry := range entries {
		if !readParent(s, status.Field(entry, "parentRef")).covers(parent) {
			continue
		}
		// Several controllers may answer, and one that has gone leaves its entry behind.
		conditions := status.ConditionsIn(entry)
		answer := requireTrue(s, conditions, "Accepted", "ResolvedRefs")
		if c, _ := conditions.Find("Programmed"); answer.State == Ready && c.False() && !isStale(s, c) {
			answer = Progressing.Because("%s", c) // optional on a route, but it counts where it is given
		}
		if answer.State != Unobserved || v.State != Ready {
			v = answer
		}
		if v.State == Progressing {
			break
		}
	}
	v.Message = parent.kind + " " + parent.name + ": " + v.Message
	return v
}

// routeParent is a parent reference with its defaults filled in.
type routeParent struct{ group, kind, namespace, name, section, port string }

func readParent(s Snapshot, ref any) routeParent {
	field := func(name string) string {
		text, _ := status.Scalar(status.Field(ref, name))
		return text
	}
	group, given := status.Field(ref, "group").(string) // "" is the core group
	if !given {
		group = gatewayGroup
	}
	return routeParent{
		group, cmp.Or(field("kind"), "Gateway"), cmp.Or(field("namespace"), s.Live.GetNamespace()),
		field("name"), field("sectionName"), field("port"),
	}
}

// covers reports whether a status entry for p applies to ref. Some controllers
// leave out the section or the port.
func (p routeParent) covers(ref routeParent) bool {
	p.section, p.port = cmp.Or(p.section, ref.section), cmp.Or(p.port, ref.port)
	return p == ref
}
