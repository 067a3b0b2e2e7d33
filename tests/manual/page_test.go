package manual

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// checkout is the root of the repository.
const checkout = "../.."

// A block is fenced code, or a hidden step, whose info is "test".
type block struct {
	line int
	info string
	text string
}

// A page is a Markdown file.
type page struct {
	// path starts at the checkout.
	path   string
	blocks []block
	// prose is all that is outside the blocks.
	prose string
}

var blockPattern = regexp.MustCompile("(?ms)^ *```([^\n]*)\n(.*?)^ *```$|^<!-- (test):(.*?)-->$")

func readPage(t *testing.T, path string) page {
	content, err := os.ReadFile(filepath.Join(checkout, path))
	require.NoError(t, err)
	return parsePage(path, string(content))
}

func parsePage(path, content string) page {
	p := page{path: path, prose: blockPattern.ReplaceAllString(content, "")}
	for _, at := range blockPattern.FindAllStringIndex(content, -1) {
		whole := content[at[0]:at[1]]
		parts, indent := blockPattern.FindStringSubmatch(whole), len(whole)-len(strings.TrimLeft(whole, " "))
		text := regexp.MustCompile(fmt.Sprintf("(?m)^ {0,%d}", indent)).ReplaceAllString(parts[2]+parts[4], "")
		p.blocks = append(p.blocks, block{line: 1 + strings.Count(content[:at[0]], "\n"), info: parts[1] + parts[3], text: text})
	}
	return p
}

// manualPages returns the paths of the pages for users.
func manualPages(t *testing.T) (paths []string) {
	for _, pattern := range []string{"README.md", "docs/tasks/*.md", "docs/*.md"} {
		found, err := filepath.Glob(filepath.Join(checkout, pattern))
		require.NoError(t, err)
		for _, path := range found {
			paths = append(paths, strings.TrimPrefix(path, checkout+"/"))
		}
	}
	return paths
}

// excerptOf returns the file of the repository that the block quotes, if it does.
func (b block) excerptOf() (path string, ok bool) {
	_, path, ok = strings.Cut(b.info, " from=")
	return path, ok
}

var fileComment = regexp.MustCompile(`^(?:#|//) ([\w./-]+\.\w+)\n`)

// file returns the name of the file that the block is, or nothing.
func (b block) file() string {
	if found := fileComment.FindStringSubmatch(b.text); found != nil {
		return found[1]
	}
	return ""
}

// A command is one of a console block, with the output that the page shows.
type command struct{ text, output string }

// commands splits a console block. A command goes on in the next line after a backslash or a pipe.
func (b block) commands() (commands []command) {
	goesOn := false
	for line := range strings.Lines(b.text) {
		text, begins := strings.CutPrefix(line, "$ ")
		if begins || commands == nil {
			commands = append(commands, command{})
		}
		last := &commands[len(commands)-1]
		if begins || goesOn {
			last.text += text
			goesOn = strings.HasSuffix(line, "\\\n") || strings.HasSuffix(line, "|\n")
		} else {
			last.output += line
		}
	}
	return commands
}

func TestAPageIsSplitIntoBlocks(t *testing.T) {
	p := parsePage("page.md", "Text\n<!-- test: true -->\n1. Item\n   ```yaml\n   # a/b.yaml\n   a:\n     b: c\n   ```\n```console\n$ a |\n  b\nout\n$ c\n```\n")
	require.Len(t, p.blocks, 3)
	assert.Equal(t, block{2, "test", " true "}, p.blocks[0])
	assert.Equal(t, block{4, "yaml", "# a/b.yaml\na:\n  b: c\n"}, p.blocks[1])
	assert.Equal(t, "a/b.yaml", p.blocks[1].file())
	assert.Equal(t, []command{{"a |\n  b\n", "out\n"}, {"c\n", ""}}, p.blocks[2].commands())
}
