package awaiters

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/internal/catalogue"
)

// Rules are the content of a user's rules file: a YAML list of entries such as {group, kind, ready-when, fail-when}.
// Give them to await.UseRules. The zero value has no entries. They are safe for concurrent use.
type Rules struct{ entries catalogue.Catalogue }

// ParseRules reads and checks the content of a rules file, which may have at most 256 KiB.
// Errors and results refer to the file as name. An error also gives the line.
func ParseRules(name string, content []byte) (Rules, error) {
	entries, err := catalogue.Parse(name, content)
	return Rules{entries}, err
}

// Over puts the rules for a kind ahead of a, which must come from [Registry.Lookup]. The first entry that fits an object judges it.
// a decides whatever the entries leave open, and still reports the trouble of pods. await.UseRules does this for you.
func (r Rules) Over(a Awaiter, kind schema.GroupKind) Awaiter {
	entries := r.entries.For(kind)
	if len(entries) == 0 {
		return a
	}
	skips := a.SkipsGenerationCheck
	a.SkipsGenerationCheck = func(v Verdict) bool { return v.current || v.Rule == suspendedRule || skips != nil && skips(v) }
	return withEntries(a, entries)
}
