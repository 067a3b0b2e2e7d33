package secret

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeawait/kubeawait/internal/text"
)

const (
	// marker replaces a secret.
	marker = "[redacted]"
	// maxEscapes is how many layers of escapes are undone, as for a URL in a quoted error in a JSON log.
	maxEscapes = 3
	// maxSearched is the most of a text that [Redactor.Line] looks at.
	maxSearched = 32 << 10
)

// Redactor hides secrets in text: as they are, in base64, and with the escapes of URLs and
// JSON. The zero value hides only passwords in URLs. A Redactor is immutable and safe for
// concurrent use. It is prepared at its first use, and its copies share that work.
type Redactor struct{ sets []func() *set }

func newRedactor(values, names []string, add func(*set, string)) Redactor {
	if len(values) == 0 {
		return Redactor{}
	}
	return Redactor{[]func() *set{sync.OnceValue(func() *set {
		s := &set{words: sets.New[string]()}
		for _, value := range values {
			add(s, value)
		}
		s.sort(names)
		return s
	})}}
}

// Named hides strings that a host has marked secret, wherever they occur.
func Named(values ...string) Redactor { return newRedactor(slices.Clone(values), nil, (*set).addNamed) }

// In hides the values of the Secrets among the objects, except those that are part of an
// object's kind, namespace or name, or of a container's name.
func In(objects ...*unstructured.Unstructured) Redactor {
	values, names := valuesAndNames(objects)
	return newRedactor(values, names, (*set).addFound)
}

// Of is [In] for messages about one object. It also hides the shortest values where they are quoted.
func Of(object *unstructured.Unstructured) Redactor {
	values, names := valuesAndNames([]*unstructured.Unstructured{object})
	return newRedactor(values, names, func(s *set, value string) {
		s.addFound(value)
		s.addQuoted(value)
	})
}

func valuesAndNames(objects []*unstructured.Unstructured) (values, names []string) {
	for _, object := range objects {
		if object != nil && Is(object) {
			values = append(values, valuesOf(object.Object)...)
		}
	}
	for _, object := range objects {
		if object != nil && len(values) > 0 {
			names = append(names, object.GetKind(), object.GetNamespace(), cmp.Or(object.GetName(), object.GetGenerateName()))
			names = append(names, containerNames(object.Object)...)
		}
	}
	return values, names
}

// And returns a Redactor that hides what either hides.
func (r Redactor) And(other Redactor) Redactor { return Redactor{slices.Concat(r.sets, other.sets)} }

// Line returns s without its secrets, as a [text.Line].
func (r Redactor) Line(s string) string {
	if len(s) > maxSearched {
		s = r.Hide(s[:maxSearched])
		s = s[:max(len(s)-text.MaxLine, 0)] + "…" // the end may be half a secret
	}
	s = r.Hide(s) // before the cut to one line
	if printable := text.Printable(s); printable != s {
		s = r.Hide(printable) // a colour code may have split a secret
	}
	return text.Line(s)
}

// Lines applies Line to each string, into a new slice.
func (r Redactor) Lines(lines []string) (clean []string) {
	for _, line := range lines {
		clean = append(clean, r.Line(line))
	}
	return clean
}

// Hide returns s with "[redacted]" in the place of each secret, and changes nothing else.
func (r Redactor) Hide(s string) string { return cover(s, r.find(s, maxEscapes)) }

func byStart(a, b span) int { return cmp.Compare(a.start, b.start) }

// cover puts a marker in the place of each span.
func cover(s string, found []span) string {
	if len(found) == 0 {
		return s
	}
	// Text may pass here twice, and a secret such as "act" must not break up a marker.
	found = slices.AppendSeq(found, (&set{pieces: []string{marker}}).in(s))
	slices.SortFunc(found, byStart)
	var hidden strings.Builder
	end := 0
	for i, secret := range found {
		if i == 0 || secret.start > end {
			hidden.WriteString(s[end:secret.start] + marker)
		}
		end = max(end, secret.end)
	}
	return strings.ToValidUTF8(hidden.String()+s[end:], "\ufffd") // a piece may end within a character
}

// find returns where secrets occur in s, under up to that many layers of escapes.
func (r Redactor) find(s string, escapes int) []span {
	found := append(passwordsInURLs(s), r.findValues(s)...)
	if escapes == 0 {
		return found
	}
	for _, v := range unescaped(s) {
		for _, inner := range r.find(v.text, escapes-1) {
			found = append(found, span{v.offsets[inner.start], v.offsets[inner.end]})
		}
	}
	return found
}

// findValues returns where the known secrets occur in s, as they are or in base64.
func (r Redactor) findValues(s string) (found []span) {
	for _, secrets := range r.sets {
		found = slices.AppendSeq(found, secrets().in(s))
	}
	if len(r.sets) > 0 {
		for _, run := range base64Run.FindAllStringIndex(s, -1) {
			if r.isEncodedIn(s[run[0]:run[1]]) {
				found = append(found, span{run[0], run[1]})
			}
		}
	}
	return found
}

// isEncodedIn reports whether a run of base64 holds a secret, as user:password does in a header.
func (r Redactor) isEncodedIn(run string) bool {
	for _, decoded := range decodeAtEachOffset(run) {
		for _, secrets := range r.sets {
			for found := range secrets().in(decoded) {
				if found.end-found.start >= minSubstringLength { // a shorter one turns up by chance
					return true
				}
			}
		}
	}
	return false
}
