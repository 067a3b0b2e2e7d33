package budget

import (
	"regexp"
	"regexp/syntax"
	"strings"
)

// These are the steps that it takes to compile a regular expression.
const (
	stepsPerPatternByte  = 20
	stepsPerInstruction  = 20
	stepsPerUnicodeClass = 10_000
	// stepsPerFoldedRange is for a range beyond ASCII that ignores case, which the parser expands letter by letter.
	stepsPerFoldedRange = 300_000
)

// instructionsPerStep is how many instructions of a regular expression one step tries on one byte.
const instructionsPerStep = 3

var (
	ignoresCase = regexp.MustCompile(`\(\?[a-zA-Z-]*i`)
	wideRange   = regexp.MustCompile(`-(\\x\{|[^\x00-\x7f])`)
)

// pattern is a compiled regular expression, or the reason why there is none.
type pattern struct {
	regexp       *regexp.Regexp
	instructions int
	err          error
}

// Matches reports whether a regular expression is found in a text.
func (b *Budget) Matches(text, source string) (bool, error) {
	p := b.compile(source)
	if p.err != nil {
		return false, p.err
	}
	b.SpendEach(len(text)+1, p.instructions/instructionsPerStep+1)
	return p.regexp.MatchString(text), nil
}

// CheckRegexp returns the error, if any, of compiling a regular expression.
func (b *Budget) CheckRegexp(source string) error { return b.compile(source).err }

// compile pays once for each regular expression.
func (b *Budget) compile(source string) pattern {
	b.ReadText(source)
	if known, ok := b.patterns[source]; ok {
		return known
	}
	b.SpendEach(len(source)+1, stepsPerPatternByte)
	b.SpendEach(strings.Count(source, `\p`)+strings.Count(source, `\P`), stepsPerUnicodeClass)
	if ignoresCase.MatchString(source) {
		b.SpendEach(len(wideRange.FindAllString(source, -1)), stepsPerFoldedRange)
	}
	tree, err := syntax.Parse(source, syntax.Perl)
	p := pattern{err: err}
	if err == nil {
		p.instructions = instructions(tree)
		b.SpendEach(p.instructions, stepsPerInstruction)
		p.regexp, p.err = regexp.Compile(source)
	}
	if b.patterns == nil {
		b.patterns = map[string]pattern{}
	}
	b.patterns[source] = p
	return p
}

// instructions estimates the size of a regular expression once its repeats are written out.
func instructions(tree *syntax.Regexp) int {
	size := 1
	if tree.Op == syntax.OpLiteral || tree.Op == syntax.OpCharClass {
		size = len(tree.Rune)
	}
	if tree.Op == syntax.OpCharClass {
		size = min(size/2+1, 4) // its ranges are searched by halves
	}
	for _, sub := range tree.Sub {
		size += instructions(sub)
	}
	return size * max(1, tree.Min, tree.Max)
}
