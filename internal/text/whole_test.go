package text

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEscaped(t *testing.T) {
	for given, want := range map[string]string{
		"\té 'a' \\ ":            "\té 'a' \\ ",
		"\x1b[2J\r\n\u202e\xff":  `\x1b[2J\r\n\u202e\ufffd`,
		"\t ::error::a ##vso[b]": "\t : :error::a ##vso [b]",
		"::1 localhost":          "::1 localhost",
	} {
		assert.Equal(t, want, Escaped(given))
	}
}
