package manual

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// installPage builds all that it runs, so only TestInstalling plays it.
const installPage = "docs/installing.md"

var update = flag.Bool("update", false, "put the real output into the pages, where it differs")

func TestManual(t *testing.T) {
	for _, path := range slices.DeleteFunc(manualPages(t), func(path string) bool { return path == installPage }) {
		t.Run(strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(path, "docs/"), ".md"), "/", "-"), func(t *testing.T) {
			t.Parallel()
			p := readPage(t, path)
			var s *shell
			if slices.ContainsFunc(p.blocks, block.runs) {
				s = newShell(t, 10*time.Minute)
				install(t, s, p)
			}
			p.play(t, s)
		})
	}
}

func (b block) runs() bool { return b.info == "console" || b.info == "sh" || b.info == "test" }

func (p page) mentions(words *regexp.Regexp) bool {
	return slices.ContainsFunc(p.blocks, func(b block) bool { return b.runs() && words.MatchString(b.text) })
}

func (p page) play(t *testing.T, s *shell) {
	for i, b := range p.blocks {
		source, quotes := b.excerptOf()
		switch {
		case b.info == "text":
		case quotes:
			whole, err := os.ReadFile(filepath.Join(checkout, source))
			require.NoError(t, err)
			assert.True(t, isExcerpt(b.text, string(whole)), "%s:%d is no excerpt of %s", p.path, b.line, source)
		case b.info == "sh checkout":
			checkTargets(t, b)
		case b.info == "console":
			p.playConsole(t, s, b)
		case b.runs():
			s.mustRun(b.text)
		case b.file() != "" && slices.ContainsFunc(p.blocks[i:], block.runs):
			s.write(b.file(), b.text)
		default:
			t.Errorf("%s:%d: nothing runs this block; CONTRIBUTING.md lists the kinds that are run", p.path, b.line)
		}
	}
}

func (p page) playConsole(t *testing.T, s *shell, b block) {
	commands, updated := b.commands(), ""
	for i, c := range commands {
		output, status := s.run(c.text)
		showsStatus := i+1 < len(commands) && commands[i+1].text == "echo $?\n"
		if *update && !showsOutput(c.output, output) {
			c.output = output
		}
		if !showsOutput(c.output, output) || status != 0 && !showsStatus {
			t.Errorf("%s:%d shows something else. This is the real output, with exit status %d:\n$ %s%s", p.path, b.line, status, c.text, output)
		}
		updated += "$ " + c.text + c.output
	}
	if *update && updated != b.text {
		content, err := os.ReadFile(filepath.Join(checkout, p.path))
		require.NoError(t, err)
		rewritten := strings.Replace(string(content), b.text+"```", updated+"```", 1)
		require.NoError(t, os.WriteFile(filepath.Join(checkout, p.path), []byte(rewritten), 0o644))
	}
}

// checkTargets is for commands in a checkout, such as the one that runs this test. They must be targets of the Makefile.
func checkTargets(t *testing.T, b block) {
	for line := range strings.Lines(b.text) {
		line, _, _ = strings.Cut(line, "#")
		arguments, isMake := strings.CutPrefix(line, "make ")
		require.True(t, isMake, line)
		output, err := exec.CommandContext(t.Context(), "make", append([]string{"--dry-run", "-C", checkout}, strings.Fields(arguments)...)...).CombinedOutput()
		assert.NoError(t, err, "%s%s", line, output)
	}
}
