package awaiters

import (
	"reflect"

	"github.com/kubeawait/kubeawait/internal/status"
)

func crd() Awaiter {
	return Awaiter{Creation: crdEstablished, Update: func(s Snapshot) Verdict {
		v := crdEstablished(s)
		if v.State == Failed && specChanged(s) {
			return pauseForController(s, v) // this may be the write that ends the conflict
		}
		return v
	}}
}

func crdEstablished(s Snapshot) Verdict {
	v := AllTrue("NamesAccepted", "Established")(s)
	if c, _ := status.Conditions(s.Live).Find("NamesAccepted"); c.False() && !c.Stale(status.Generation(s.Live)) {
		v.State, v.Message = Failed, c.String()
	}
	// The conditions outlive a change of names, but the accepted names show it.
	for field, name := range status.Map(s.Live.Object, "spec", "names") {
		if v.State == Ready && !reflect.DeepEqual(name, status.Field(s.Live.Object, "status", "acceptedNames", field)) {
			v.State, v.Message = Progressing, "its new names are not yet accepted"
		}
	}
	return v
}
