// Package catalogue holds rules for kinds as data: those for well-known operators, which are in the
// folder operators, and those of users' files. docs/rules.md describes the format. It does no I/O.
package catalogue

import (
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Catalogue is a list of entries, of which the first that fits an object judges it. It is safe for concurrent use.
type Catalogue []*Entry

// For returns the entries that name a kind.
func (c Catalogue) For(kind schema.GroupKind) (entries Catalogue) {
	for _, e := range c {
		if matchesAny(e.Groups, kind.Group) && matchesAny(e.Kinds, kind.Kind) {
			entries = append(entries, e)
		}
	}
	return entries
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // read has checked the pattern
		return matches
	})
}
