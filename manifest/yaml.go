package manifest

import (
	"errors"
	"io"
	"iter"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxSearched is the largest document that is parsed again to find the line of a syntax error.
const maxSearched = 1 << 20

const unrendered = "an unrendered {{ template }}: render it first, as with helm template"

var yamlProblem = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

func parseYAML(d document) (iter.Seq[*yaml.Node], error) {
	roots, err := decodeYAML(d.text)
	if err != nil {
		return nil, syntaxError(d, err)
	}
	renumber(roots, d.line-2) // the parser saw the document begin on line 2
	return slices.Values(roots), nil
}

// decodeYAML puts an empty line before the text, because the parser words errors on
// its first line differently.
func decodeYAML(text string) ([]*yaml.Node, error) {
	decoder := yaml.NewDecoder(io.MultiReader(strings.NewReader("\n"), strings.NewReader(text)))
	var roots []*yaml.Node
	for {
		var parsed yaml.Node
		if err := decoder.Decode(&parsed); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		roots = append(roots, parsed.Content...)
	}
}

func renumber(nodes []*yaml.Node, by int) {
	for _, node := range nodes {
		node.Line += by
		renumber(node.Content, by)
	}
}

// syntaxError finds the line at fault and names the usual mistakes. The parser gives no line
// for an unknown alias, and otherwise that of the enclosing block, which may be far above.
// The fault is in the last line of the shortest prefix that fails in the same way.
func syntaxError(d document, err error) error {
	parts := yamlProblem.FindStringSubmatch(err.Error())
	reported, _ := strconv.Atoi(parts[1]) // 0 if there is none
	problem, lines := parts[2], slices.Collect(strings.Lines(d.text))
	index := min(max(reported-2, 0), len(lines)-1)
	if strings.Contains(problem, "exceeded max depth") {
		return tooDeep(d.line + index)
	}
	if len(d.text) <= maxSearched {
		index = sort.Search(len(lines)-1, func(i int) bool {
			_, early := decodeYAML(strings.Join(lines[:i+1], ""))
			return early != nil && early.Error() == err.Error()
		})
	}
	if strings.Contains(lines[index], "{{") {
		return errorAt(d.line+index, unrendered)
	}
	// Some mistakes parse, and spoil the next line that is not blank.
	previous := max(index-1, 0)
	for previous > 0 && strings.TrimSpace(lines[previous]) == "" {
		previous--
	}
	for _, i := range []int{index, previous} {
		if cause := mistakeIn(lines[i]); cause != "" {
			return errorAt(d.line+i, "%s", cause)
		}
	}
	if strings.HasPrefix(problem, "unknown anchor") { // its name may be an unquoted password
		return errorAt(d.line+index, "an alias of an anchor that this document lacks: quote a value that begins with *")
	}
	return errorAt(d.line+index, "not valid YAML: %s", problem)
}

// mistakeIn names what is plainly wrong with a line near a syntax error, if anything is.
func mistakeIn(line string) string {
	text := strings.TrimLeft(line, " ")
	switch {
	case strings.HasPrefix(text, "\t"):
		return "a tab in the indentation: YAML needs spaces"
	case strings.HasPrefix(text, "{{"):
		return unrendered
	case strings.HasPrefix(text, "```"):
		return "a Markdown code fence: remove it"
	case strings.HasPrefix(text, "//"):
		return "a // comment: only YAML has comments, and they begin with #"
	case strings.HasPrefix(text, "\u00a0"), strings.Contains(text, ":\u00a0"):
		return "a no-break space, as copied from a web page: YAML needs plain spaces"
	}
	return ""
}
