package awaiters

import (
	"reflect"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/status"
)

// noStatusGrace is how long a controller gets to show a sign, where none may ever come.
const noStatusGrace = status.Grace

// passAfter is the verdict on something that may never come. It waits for d, and then passes
// as unconfirmed, with the warning. A Read passes at once.
func passAfter(s Snapshot, d time.Duration, message, warning string) Verdict {
	grace := Hold{Key: "may-not-come", For: d, Message: message}
	v := Ready.Because("%s", message).unconfirmed().holding(grace)
	if s.Lasted(grace) {
		return v.Warning("%s", warning)
	}
	return v
}

// leaveToLaterStep is [passAfter] for something that the caller may be about to bring, and that a wait would then block.
func leaveToLaterStep(s Snapshot, d time.Duration, message, warning string) Verdict {
	if s.OnlyWaits {
		return Progressing.Because("%s", message)
	}
	return passAfter(s, d, message, warning)
}

// distrustOldStatus takes the verdict on an update that gave a controller something to do, and the field of the
// status that the verdict rests on. If that is as it was before, a pass is delayed for a moment, and unconfirmed.
func distrustOldStatus(s Snapshot, v Verdict, field string) Verdict {
	if v.State != Ready || v.Unconfirmed || differ(s.Written, s.Live, "status", field) {
		return v
	}
	grace := passAfter(s, reactionTime, "giving its controller a moment to see the change",
		"its status is as it was before this change, so the change may not have been carried out yet")
	return both(v, grace)
}

// changedByWrite reports whether an update may have changed a field.
func changedByWrite(s Snapshot, path ...string) bool {
	return s.Previous == nil || differ(s.Previous, s.Written, path...)
}

// specObserved reports whether the status names the generation of the write, as that of few built-in kinds does.
func specObserved(s Snapshot) bool {
	return status.Generation(s.Written) > 0 && status.Current(s.Live)
}

func differ(a, b *unstructured.Unstructured, path ...string) bool {
	return !reflect.DeepEqual(status.Field(a.Object, path...), status.Field(b.Object, path...))
}

// both returns the verdict on an object that must meet two demands. If both are met, it has the first's message.
func both(a, b Verdict) Verdict {
	switch {
	case b.State == Failed, a.State == Ready && b.State != Ready:
		return b
	case a.State == Ready:
		a.Unconfirmed = a.Unconfirmed || b.Unconfirmed
		a.Holds, a.Warnings = append(a.Holds, b.Holds...), append(a.Warnings, b.Warnings...)
	}
	return a
}
