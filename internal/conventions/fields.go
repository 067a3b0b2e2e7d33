package conventions

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubeawait/kubeawait/internal/status"
)

// readyFlag reads booleans such as ready and synced.
func readyFlag(r object) (found Reading) {
	for _, field := range slices.Sorted(maps.Keys(r.status)) {
		truth, isFlag := status.Bool(r.status[field])
		switch role := roleOf(strings.TrimPrefix(field, "is")); {
		case !isFlag:
		case truth && role == troubleRole, !truth && (role == outcomeRole || role == syncRole):
			return NotYet.because("status.%s is %t%s", field, truth, explanation(r)).wanting("status.%s %t", field, !truth)
		case truth && (role == outcomeRole || role == syncRole):
			found = Ready.because("status.%s is true", field)
		}
	}
	return found
}

// replicaCounts reads counts like a Deployment's. One that is absent says nothing, since the kind may never report it.
func replicaCounts(r object) (found Reading) {
	for _, noun := range []string{"Replicas", "Instances", "Nodes", "Members"} {
		total := strings.ToLower(noun)
		want, known := status.Number(status.Field(r.Object, "spec", total))
		for _, field := range []string{"desired" + noun, "expected" + noun, total} {
			if !known { // a total of 0 may be a controller that has yet to start anything
				want, _ = status.Number(r.status[field])
				known = want > 0
			}
		}
		all, _ := status.Number(r.status[total])
		for _, prefix := range []string{"ready", "available", "updated", "upToDate"} {
			have, reported := status.Number(r.status[prefix+noun])
			switch isUpdated := strings.HasPrefix(prefix, "up"); {
			case !known || !reported || isUpdated && isPartitioned(r):
			case have < want || isUpdated && have < all:
				return NotYet.because("status.%s is %d of %d", prefix+noun, have, max(want, all)).wanting("%d ready and updated", want)
			case !isUpdated:
				found = Ready.because("status.%s is %d of %d", prefix+noun, have, want)
			}
		}
	}
	return found
}

// isPartitioned reports whether the spec, like a StatefulSet's, keeps some replicas from being updated.
func isPartitioned(r object) bool {
	strategy := status.Field(r.Object, "spec", "updateStrategy")
	return slices.ContainsFunc([]any{strategy, status.Field(strategy, "rollingUpdate")}, func(parent any) bool {
		text, _ := status.Scalar(status.Field(parent, "partition"))
		return strings.Trim(text, "0%") != ""
	})
}

// errorFields hold a text, or a map with a message.
var errorFields = wordsOf("error errorMessage errorMsg errorDescription failureMessage failureReason")

func errorField(r object) Reading {
	for _, field := range errorFields {
		message, isText := r.status[field].(string)
		if !isText {
			message, _ = status.Field(r.status, field, "message").(string)
		}
		if _, isFlag := status.Bool(message); strings.TrimSpace(message) != "" && !isFlag {
			return NotYet.because("status.%s: %s", field, message).wanting("no error in its status")
		}
	}
	return Reading{}
}
