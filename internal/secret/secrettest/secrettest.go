// Package secrettest generates secret values for tests, in the forms in which programs print them.
package secrettest

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/require"
)

// Sample is a secret value, and one form of it.
type Sample struct {
	Value, Printed string
	// words are the random parts of the value.
	words []string
}

var (
	separators = []string{"", "-", "/", "+", " ", "  ", "@", ":", "=", "&", "%", "%41", `"`, "'", `\`, `\n`, "<", "#", "é", "🔑", "\t", "\n", "\r\n"}

	encodings = []func(string) string{
		func(s string) string { return s },
		func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) },
		func(s string) string { return base64.RawURLEncoding.EncodeToString([]byte(s)) },
		func(s string) string { return "Basic " + base64.StdEncoding.EncodeToString([]byte("app:"+s)) },
		func(s string) string { return url.QueryEscape(base64.StdEncoding.EncodeToString([]byte("admin:" + s))) },
		url.QueryEscape,
		url.PathEscape,
		func(s string) string { return url.UserPassword("app", s).String() },
		strconv.Quote,
		strconv.QuoteToASCII,
		asJSON,
		asPHP,
		func(s string) string { return asJSON("dial " + strconv.Quote(s)) },
		func(s string) string { return asPHP("/login/" + url.QueryEscape(s)) },
	}
)

func asJSON(s string) string {
	encoded, _ := json.Marshal(s) // a string always marshals
	return string(encoded)
}

// asPHP also escapes slashes and all that is not ASCII.
func asPHP(s string) string {
	var encoded strings.Builder
	for _, unit := range utf16.Encode([]rune(strings.ReplaceAll(asJSON(s), "/", `\/`))) {
		if unit > '~' {
			fmt.Fprintf(&encoded, `\u%04X`, unit)
		} else {
			encoded.WriteRune(rune(unit))
		}
	}
	return encoded.String()
}

// Samples returns samples in each encoding in turn. They depend only on the seed.
func Samples(seed uint64, count int) []Sample {
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	random := rand.New(rand.NewPCG(seed, 0))
	samples := make([]Sample, count)
	for i := range samples {
		s := &samples[i]
		for n := range 1 + random.IntN(4) {
			word := make([]byte, 7+random.IntN(10))
			for j := range word {
				word[j] = letters[random.IntN(len(letters))]
			}
			if n > 0 {
				s.Value += separators[random.IntN(len(separators))]
			}
			s.Value, s.words = s.Value+string(word), append(s.words, string(word))
		}
		s.Printed = encodings[i%len(encodings)](s.Value)
	}
	return samples
}

// HiddenIn requires that the output has [redacted], and no part of the sample.
func (s Sample) HiddenIn(t *testing.T, output string) {
	t.Helper()
	require.Contains(t, output, "[redacted]", "for %q", s.Printed)
	s.AbsentFrom(t, output)
}

// AbsentFrom requires that the output holds no part of the sample.
func (s Sample) AbsentFrom(t *testing.T, output string) {
	t.Helper()
	const part = 12 // longer than the fixed text in any encoding
	for _, word := range s.words {
		require.NotContains(t, output, word, "of %q", s.Printed)
	}
	for i := range len(s.Printed) - part + 1 {
		require.NotContains(t, output, s.Printed[i:i+part], "of %q", s.Printed)
	}
}
