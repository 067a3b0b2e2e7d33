package awaiters

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubeawait/kubeawait/internal/status"
)

// countedNouns returns what a status counts: the usual nouns, and any other of which
// it has a ready count. An available count is not enough, since that may be of
// something that gets used up.
func countedNouns(fields map[string]any) []string {
	nouns := []string{"Replicas", "Instances", "Nodes", "Members"}
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		if noun, found := strings.CutPrefix(field, "ready"); found && noun != "" && !slices.Contains(nouns, noun) {
			nouns = append(nouns, noun)
		}
	}
	return nouns
}

func lowerFirst(noun string) string { return strings.ToLower(noun[:1]) + noun[1:] }

// replicaCounts reads counts like a Deployment's or a DaemonSet's. One that is
// absent says nothing, since the kind may never report it.
func replicaCounts(r customResource) Verdict {
	for _, noun := range countedNouns(r.status) {
		lower := lowerFirst(noun)
		updated := "updated" + noun
		if r.status[updated] == nil {
			updated = "upToDate" + noun
		}
		want, known := status.Number(status.Field(r.Live.Object, "spec", lower))
		for _, field := range []string{"desired" + noun, "expected" + noun, "total" + noun, lower} {
			if !known {
				// A total of 0 may be a controller that has yet to start anything.
				want, _ = status.Number(r.status[field])
				known = want > 0
			}
		}
		if known {
			if v := compareCounts(r, want, lower, updated, "ready"+noun, "available"+noun); v.State != "" {
				return v
			}
		}
	}
	if want, _ := status.Number(r.status["desiredNumberScheduled"]); want > 0 {
		return compareCounts(r, want, "currentNumberScheduled", "updatedNumberScheduled", "numberReady", "numberAvailable")
	}
	return Verdict{}
}

// compareCounts needs each of the counts that is reported to reach want, and for
// success at least one of the readiness counts.
func compareCounts(r customResource, want int64, total, updated string, readiness ...string) (v Verdict) {
	counts := append([]string{total}, readiness...)
	if !partitioned(r) {
		all, _ := status.Number(r.status[total])
		if current, ok := status.Number(r.status[updated]); ok && all > current {
			return Progressing.Because("status.%s is %d, of which %d are updated", total, all, current).Wanting("all of them updated")
		}
		counts = append(counts, updated)
	}
	for _, field := range counts {
		switch have, ok := status.Number(r.status[field]); {
		case ok && have < want:
			return Progressing.Because("status.%s is %d of %d", field, have, want).Wanting("status.%s at %d", field, want)
		case ok && slices.Contains(readiness, field):
			v = Ready.Because("status.%s is %d of %d", field, have, want)
		}
	}
	return v
}

// partitioned reports whether the spec, like a StatefulSet's, keeps some replicas
// from being updated.
func partitioned(r customResource) bool {
	strategy := status.Field(r.Live.Object, "spec", "updateStrategy")
	for _, value := range []any{status.Field(strategy, "partition"), status.Field(strategy, "rollingUpdate", "partition")} {
		if text, _ := status.Scalar(value); strings.Trim(text, "0%") != "" {
			return true
		}
	}
	return false
}

// isShortFraction reports whether a field reads like ready: "1/3".
func isShortFraction(field, value string) bool {
	left, right, _ := strings.Cut(value, "/")
	have, hasLeft := status.Number(left)
	want, hasRight := status.Number(right)
	return hasLeft && hasRight && have < want && wordsOf("ready available replicas").hasAny(splitWords(field))
}

// readyShortfall describes a part whose ready count is below its own total, as in
// {members: 3, readyMembers: 1}, or returns "".
func readyShortfall(part map[string]any) string {
	for _, noun := range countedNouns(part) {
		have, reported := status.Number(part["ready"+noun])
		if want, _ := status.Number(part[lowerFirst(noun)]); reported && have < want {
			return fmt.Sprintf("%d of %d %s ready", have, want, lowerFirst(noun))
		}
	}
	return ""
}
