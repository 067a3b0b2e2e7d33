package awaiters

import (
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/internal/catalogue"
	"github.com/kubeawait/kubeawait/internal/condition"
	"github.com/kubeawait/kubeawait/internal/managed"
	"github.com/kubeawait/kubeawait/internal/status"
)

// otherRelation selects the object that one of a kind's entries names under its key also.
func otherRelation(entries catalogue.Catalogue, e *catalogue.Entry) Relation {
	return Relation{Resource: e.Also.Resource, Importance: ImportanceRequired, Select: func(s Snapshot) []Selection {
		if name := e.Also.Name.First(s.Live, condition.Options{}); name != "" && entries.Find(s.Live) == e {
			return []Selection{{Namespace: s.Live.GetNamespace(), Name: name}}
		}
		return nil
	}}
}

// withOther adds what the entry demands of that object.
func withOther(s Snapshot, v Verdict, e *catalogue.Entry) Verdict {
	if e.Also == nil {
		return v
	}
	name, seen := e.Also.Name.First(s.Live, condition.Options{}), s.Related[e.Also.Resource]
	called := e.Also.Resource.Resource + "/" + name
	i := slices.IndexFunc(seen.Objects, func(object metav1.Object) bool { return object.GetName() == name })
	switch {
	case name == "", i < 0 && seen.Synced && e.Also.IfPresent:
		return v
	case i < 0 && seen.Hidden:
		return both(v, Verdict{State: Ready}.unconfirmed().Warning("cannot see %s, so it may not be ready: the role hides it, or no such resource is served", called))
	case i < 0:
		return both(v, Progressing.Because("%s has not been seen yet", called))
	}
	content, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(seen.Objects[i]) // it was made from such content
	other := &unstructured.Unstructured{Object: content}
	observed, reported, _ := status.ObservedGeneration(other)
	if generation := status.Generation(other); observed < generation && (reported || alwaysReportsGeneration(other.GroupVersionKind().GroupKind())) {
		return both(v, Progressing.Because("%s: %s", called, status.NotObserved(generation, observed)))
	}
	found := byRule(s, e.Also.Rule, other, status.Generation(other))
	if found.State == "" {
		found = byBuiltInRule(s, other)
	}
	found.Message = called + ": " + found.Message
	grace := timeToUpdate(s, other, called)
	found = found.holding(grace)
	switch {
	case len(found.Troubles) > 0:
		t := &found.Troubles[0]
		t.Cause.Summary, t.Since, t.Fatal = found.Message, time.Time{}, s.Lasted(grace)
		return found
	case v.State == Progressing && found.State == Progressing:
		v.Message += "; " + found.Message
	}
	return both(v, found)
}

// timeToUpdate is for another object that may be from before the last change of the spec. An operator
// may name the new generation before it has written that object, but the change may also not concern it.
func timeToUpdate(s Snapshot, other *unstructured.Unstructured, called string) Hold {
	changed, written := writeTimes(s).Spec, managed.TimesOf(other).Spec
	grace := noStatusGrace
	switch {
	case status.Generation(s.Live) <= 1 || written.IsZero() || written.After(changed):
		return Hold{}
	case written.Equal(changed): // to the second, and most likely just after it
		grace = reactionTime + time.Second
	}
	return until(s, changed, grace, fmt.Sprint("other/", status.Generation(s.Live), grace), "giving its operator time to update "+called)
}

// byBuiltInRule judges an object by its own status, as if RBAC hid its pods. One of a kind with no such rule need only exist.
func byBuiltInRule(s Snapshot, object *unstructured.Unstructured) Verdict {
	a, found := builtIn()[object.GroupVersionKind().GroupKind()]
	if !found {
		return stored(s)
	}
	own := Snapshot{Live: object, Written: object, Previous: object, Now: s.Now, Began: s.Began, ClusterNow: s.ClusterNow, OnlyWaits: true}
	own.Settings, own.Related = Settings{StableFor: new(time.Duration), WaitSuspended: true}, map[schema.GroupVersionResource]Related{}
	for _, relation := range a.Related {
		own.Related[relation.Resource] = Related{Hidden: true}
	}
	judged := a.Creation(own)
	v := Verdict{State: judged.State, Message: judged.Message, Wanted: judged.Wanted}
	if i := slices.IndexFunc(judged.Troubles, func(t Trouble) bool { return t.Fatal }); i >= 0 {
		v.Message = judged.Troubles[i].Cause.Summary
		return v.failingAfter(s, judged.Troubles[i].After)
	}
	if v.State == Failed {
		return v.failingAfter(s, 0)
	}
	return v
}
