package secret

import (
	"encoding/base64"
	"iter"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeawait/kubeawait/internal/text"
)

// To hide "1" or "app" wherever it occurs would garble every message, and the gaps would
// give the value away. So the shorter a Secret's value is, the less is hidden of it.
const (
	// minSubstringLength is the shortest value that is hidden even within a word.
	minSubstringLength = 6
	// minWordLength is the shortest value that is hidden as a whole word.
	minWordLength = 4
	// pieceLength is the size of the pieces in which a long value is searched for. A value
	// that was cut short is then still found, and a search costs the same for any value.
	pieceLength = 32
)

// settingWords are kept in Secrets as switches and log levels, and are common in any message.
var settingWords = sets.New("true", "false", "null", "none", "default", "enable", "enabled", "disable", "disabled",
	"prefer", "require", "required", "trace", "debug", "info", "warn", "warning", "error", "fatal", "http", "https", "localhost")

// heading matches a line of a configuration file that only opens a section.
var heading = regexp.MustCompile(`^(- )?[a-z_]+:$|^\[[a-z_.]+\]$`)

// set holds secrets in a searchable form. It is not changed once it is sorted.
type set struct {
	pieces []string // found anywhere
	words  sets.Set[string]
}

// addNamed adds a string that the host has marked secret, however short it is.
func (s *set) addNamed(value string) {
	s.addFound(value)
	if whole := strings.TrimSpace(value); whole != "" && len(whole) <= pieceLength {
		s.pieces = append(s.pieces, whole)
	}
}

// addFound adds a value of a Secret, each of its lines, and the credentials within those.
func (s *set) addFound(value string) {
	whole := strings.TrimSpace(value)
	s.add(whole)
	if len(whole) < minSubstringLength { // longer ones are found by decoding the text
		s.add(base64.StdEncoding.EncodeToString([]byte(value)))
	}
	for line := range strings.Lines(whole) {
		line = strings.TrimSpace(line)
		if len(line) < len(whole) && !heading.MatchString(line) {
			s.add(line)
		}
		if printable := text.Printable(line); printable != line {
			s.add(printable)
		}
		for _, credential := range credentialsIn(line) {
			s.add(credential)
		}
	}
}

// addQuoted adds a value that is too short for [set.addFound], as a server quotes it.
func (s *set) addQuoted(value string) {
	if value != "" && len(value) < minWordLength {
		s.pieces = append(s.pieces, `"`+value+`"`, "'"+value+"'")
	}
}

func (s *set) add(value string) {
	switch {
	case len(value) < pieceLength && settingWords.Has(strings.ToLower(value)):
	case len(value) >= minSubstringLength:
		for start := 0; start+pieceLength < len(value); start += pieceLength {
			s.pieces = append(s.pieces, value[start:start+pieceLength])
		}
		s.pieces = append(s.pieces, value[max(len(value)-pieceLength, 0):])
	case len(value) >= minWordLength:
		s.words.Insert(value)
	}
}

// sort makes the set ready for searches. It drops what occurs in the names: they are shown
// anyway, and a gap in one would give the value away.
func (s *set) sort(names []string) {
	slices.Sort(s.pieces)
	s.pieces = slices.Compact(s.pieces)
	public := sets.New[string]()
	for _, name := range names {
		quoted := `"` + name + `"`
		for found := range s.in(quoted) {
			public.Insert(quoted[found.start:found.end])
		}
	}
	s.pieces = slices.DeleteFunc(s.pieces, public.Has)
	s.words.Delete(public.UnsortedList()...)
}

// in yields each place in the text that holds a secret or a piece of one.
func (s *set) in(text string) iter.Seq[span] {
	return func(yield func(span) bool) {
		for start := range len(text) {
			for length := s.longestPrefix(text[start:]); length > 0; length = s.longestPrefix(text[start : start+length-1]) {
				if !yield(span{start, start + length}) {
					return
				}
			}
			if len(s.words) == 0 || isAlphanumeric(text, start-1) {
				continue
			}
			for end := start + minWordLength; end < start+minSubstringLength && end <= len(text); end++ {
				if !isAlphanumeric(text, end) && s.words.Has(text[start:end]) && !yield(span{start, end}) {
					return
				}
			}
		}
	}
}

// longestPrefix returns the length of the longest piece that the text begins with, or 0.
func (s *set) longestPrefix(text string) int {
	for text != "" {
		i, found := slices.BinarySearch(s.pieces, text)
		if found {
			return len(text)
		}
		if i == 0 {
			break
		}
		// A piece that begins the text also begins every piece that sorts between the two.
		before, shared := s.pieces[i-1], 0
		for shared < min(len(before), len(text)) && before[shared] == text[shared] {
			shared++
		}
		text = text[:shared]
	}
	return 0
}

func isAlphanumeric(text string, i int) bool {
	if i < 0 || i >= len(text) {
		return false
	}
	c := text[i]
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}
