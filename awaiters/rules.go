package awaiters

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/internal/catalogue"
)

// Rules are a user's rules for whole kinds, in the format of the catalogue of operators: at the
// least, a YAML list of {group, kind, ready-when, fail-when}. The zero value has none. They are safe for concurrent use.
type Rules struct{ entries catalogue.Catalogue }

// ParseRules reads and checks the content of a file of at most 256 KiB. Errors and results call it by name.
// An error gives the line.
func ParseRules(name string, content []byte) (Rules, error) {
	entries, err := catalogue.Parse(name, content)
	return Rules{entries}, err
}

// Over returns an awaiter that judges by the first rule that fits an object of the kind. a, which is from
// [Registry.Lookup], decides what the rules leave open, and still reports the trouble of pods.
func (r Rules) Over(a Awaiter, kind schema.GroupKind) Awaiter {
	entries := r.entries.For(kind)
	if len(entries) == 0 {
		return a
	}
	skips := a.SkipsGenerationCheck
	a.SkipsGenerationCheck = func(v Verdict) bool { return v.current || v.Rule == suspendedRule || skips != nil && skips(v) }
	return withEntries(a, entries)
}
