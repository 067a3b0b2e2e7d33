package awaiters

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeawait/kubeawait/internal/catalogue"
	"github.com/kubeawait/kubeawait/internal/status"
)

// otherRelation selects the object that one of a kind's entries names under its key also.
func otherRelation(entries catalogue.Catalogue, e *catalogue.Entry) Relation {
	return Relation{Resource: e.Also.Resource, Role: RoleRequired, Select: func(s Snapshot) []Selection {
		if name := e.Also.Name.First(s.Live, 0); name != "" && entries.Find(s.Live) == e {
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
	name, seen := e.Also.Name.First(s.Live, 0), s.Related[e.Also.Resource]
	called := e.Also.Resource.Resource + "/" + name
	i := slices.IndexFunc(seen.Objects, func(object metav1.Object) bool { return object.GetName() == name })
	switch {
	case name == "", i < 0 && seen.Synced && e.Also.IfPresent:
		return v
	case i < 0 && seen.Hidden:
		return both(v, Verdict{State: Ready}.unconfirmed().Warning("cannot see %s, so it may not be ready", called))
	case i < 0:
		return both(v, Progressing.Because("%s has not been seen yet", called))
	}
	content, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(seen.Objects[i]) // it was made from such content
	other := &unstructured.Unstructured{Object: content}
	found := byRule(s, e.Also.Rule, other, status.Generation(other))
	found.Message = called + ": " + found.Message
	if len(found.Troubles) == 0 {
		return both(v, found)
	}
	found.Troubles[0].Cause.Summary, found.Troubles[0].Since = found.Message, time.Time{}
	return found
}
