package awaiters

import (
	"reflect"

	"github.com/kubeawait/kubeawait/internal/status"
)

func definition() Awaiter {
	return Awaiter{Creation: definitionEstablished, Update: func(s Snapshot) Verdict {
		v := definitionEstablished(s)
		if v.State == Failed && specChanged(s) {
			return pauseForController(s, v) // this may be the write that ends the conflict
		}
		return v
	}}
}

func definitionEstablished(s Snapshot) Verdict {
	v := allTrue("NamesAccepted", "Established")(s)
	if c, _ := status.Conditions(s.Live).Find("NamesAccepted"); c.False() && !c.Stale(status.Generation(s.Live)) {
		return failed("%s", c).wanting("%s", v.Wanted)
	}
	if v.State != Ready {
		return v
	}
	// The conditions outlive a change of names, but the accepted names show it.
	names := status.Map(s.Live.Object, "spec", "names")
	for field, name := range names {
		if !reflect.DeepEqual(name, status.Field(s.Live.Object, "status", "acceptedNames", field)) {
			return progressing("its new names are not yet accepted").wanting("%s", v.Wanted)
		}
	}
	return v
}
