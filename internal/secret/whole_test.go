package secret

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWholeHidesBrokenUpSecretsAndKeepsTheLines(t *testing.T) {
	redactor := Named("hunter22", "correct horse", "it's-mine", "ab\ncd\nef\n")
	for text, want := range map[string]string{
		"plain\r\n\ttext\n":             "plain\r\n\ttext\n",
		"x\nab\ncd\nef\ny":              "x\n[redacted]\n[redacted]\n[redacted]\ny",
		"a: YXBwOmh1\n  bnRlcjIy\n# b":  "a: [redacted]\n  [redacted]\n# b",
		"a: correct\n  horse\nb":        "a: [redacted]\n  [redacted]\nb",
		"a: \"hunt\\\n  er22\"":         "a: \"[redacted]\n  [redacted]\"",
		"a: 'it''s-mine'":               "a: '[redacted]'",
		"a\nhunt\x1b[0mer22\n":          "a\n[redacted]\n",
		"a\npostgres://me:pw@db/shop\n": "a\npostgres://me:[redacted]@db/shop\n",
	} {
		assert.Equal(t, want, redactor.Whole(text))
	}
}
