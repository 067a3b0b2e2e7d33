package timers

import (
	"hash/maphash"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/status"
)

// Stall measures the time since a wait last made progress: since it saw a state of affairs that
// it had not seen before. So a pod that flaps between two states makes none. The zero value is ready for use.
type Stall struct {
	seen  map[facts]bool
	since time.Time

	// object is the hash of what version shows. Most looks are for a related object, and find the same version.
	version *unstructured.Unstructured
	object  uint64
}

// facts is the hash of a state of affairs. It has none of the rule's own words, so that those can change freely.
type facts uint64

var seed = maphash.MakeSeed()

// Track takes note of a look, and returns when the wait last made progress.
func (st *Stall) Track(v awaiters.Verdict, s awaiters.Snapshot) time.Time {
	if st.seen == nil {
		st.seen = map[facts]bool{}
	}
	if st.version != s.Live {
		st.version, st.object = s.Live, hash(strings.Join(s.Live.GetFinalizers(), " "), statusFacts(status.Of(s.Live)))
	}
	terminating := 0
	for _, related := range s.Related {
		for _, object := range related.Objects {
			if object.GetDeletionTimestamp() != nil {
				terminating++
			}
		}
	}
	_, held := Held(v, s)
	if now := facts(hash(hash(v.State, held), hash([3]int{v.Done, v.Total, terminating}, st.object))); !st.seen[now] {
		st.seen[now], st.since = true, s.Now
	}
	return st.since
}

func hash[A, B comparable](a A, b B) uint64 {
	return maphash.Comparable(seed, struct {
		a A
		b B
	}{a, b})
}

// identifiers matches timestamps, and the IDs that a controller quotes from each request that fails.
var identifiers = regexp.MustCompile(`\d{4}-\d\d-\d\d[T ]\d\d:\S+|[[:xdigit:]-]{16,}`)

// statusFacts leaves out what changes without any progress: identifiers, and lists other than
// the conditions, which hold histories and restart counts. It is a sum, in which order does not count.
func statusFacts(fields map[string]any) (sum uint64) {
	for name, value := range fields {
		switch value := value.(type) {
		case map[string]any:
			sum += hash(name, statusFacts(value))
		case []any:
			if name == "conditions" {
				sum += hash(name, conditionFacts(value))
			}
		default:
			text, _ := status.Scalar(value)
			sum += hash(name, withoutIdentifiers(text))
		}
	}
	return sum
}

// conditionFacts goes by the last condition of each type, since some controllers append to the list as to a log.
func conditionFacts(conditions []any) (sum uint64) {
	counted := map[string]bool{}
	for _, condition := range slices.Backward(conditions) {
		if kind, _ := status.Scalar(status.Field(condition, "type")); !counted[kind] {
			counted[kind], sum = true, sum+hash(kind, statusFacts(status.Map(condition)))
		}
	}
	return sum
}

// withoutIdentifiers spares most text the search, which is slow.
func withoutIdentifiers(text string) string {
	run := 0
	for _, c := range []byte(text) {
		run++
		if strings.IndexByte("0123456789abcdefABCDEF-", c) < 0 {
			run = 0
		}
		if run >= len("2006-01-02") {
			return identifiers.ReplaceAllLiteralString(text, "")
		}
	}
	return text
}
