package await_test

func isCustomPlot(p plot) bool { return isCustom(p.Kind) }

// deletionStories are those of the hook Delete.
var deletionStories = []story{
	{name: "goes at once", tell: func(a *actor) {
		a.written, _ = a.settled(1)
		a.from = a.removes(a.Written)
	}},
	{name: "finalizer", tell: func(a *actor) { a.finalizes(); a.from = a.removes(a.turn()) }},
	{name: "finalizer that stays", tell: func(a *actor) { a.finalizes(); a.timesOut() }},
	{name: "name is reused", tell: func(a *actor) {
		a.finalizes()
		a.from = a.at(a.turn(), func() { a.Remove(a.written); a.Write(a.manifest(1)) })
	}},
	{name: "dependents", needs: isCustomPlot, tell: func(a *actor) {
		a.finalizes()
		workload := a.dependent("apps/v1", "StatefulSet", "-db", a.written)
		pod, config := a.dependent("v1", "Pod", "-db-0", workload), a.dependent("v1", "ConfigMap", "-config", a.written)
		gone := a.removes(a.turn())
		a.at(gone+s, func() { a.Remove(config) })
		a.at(gone+2*s, func() { a.Remove(pod) })
		a.from = a.at(gone+2*s+a.Observed, func() { a.Remove(workload) })
	}},
	{name: "dependent that is made late", needs: isCustomPlot, tell: func(a *actor) {
		a.finalizes()
		pod := a.dependent("v1", "Pod", "-0", a.written)
		var late object
		made := a.at(a.removes(a.turn())+s, func() {
			late = a.dependent("v1", "Pod", "-1", a.written)
			a.Remove(pod)
		})
		a.from = a.at(made+s+a.Observed, func() { a.Remove(late) })
	}},
	{name: "dependent that stays", needs: isCustomPlot, tell: func(a *actor) {
		a.finalizes()
		a.dependent("v1", "Service", "-db", a.written)
		a.removes(a.turn())
		a.timesOut()
	}},
}

// finalizes has a finalizer hold a healthy object after the request. The caller has the object from before that.
func (a *actor) finalizes() {
	a.written, _ = a.settled(1)
	a.at(a.Written, func() { a.Edit(a.written, markDeleted(a.now(), "example.com/cleanup")) })
}

func (a *actor) dependent(apiVersion, kind, suffix string, owner object) object {
	u := plain(apiVersion, kind, a.Name+suffix, dependentOf(owner))
	u.SetNamespace(a.Namespace)
	return a.Put(u)
}
