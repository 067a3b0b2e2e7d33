package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	breaksFile   = "breaks.txt"
	breaksHeader = `# The intended breaks of this release's API. Give each on a line, as make lint prints it. Below it, indented, give
# its upgrade step: a list item of CHANGELOG.md, word for word. Breaks on adjacent lines share a step.
`
)

// checkBreaks passes if the breaks that were found are those listed for the release, each with its upgrade step in the changelog.
func checkBreaks(root, release string, found []string) error {
	file := path.Join("api", release, breaksFile)
	list, err := os.ReadFile(filepath.Join(root, file))
	if err != nil {
		return err
	}
	changelog, err := os.ReadFile(filepath.Join(root, "CHANGELOG.md"))
	if err != nil {
		return err
	}
	since, _, ok := strings.Cut(string(changelog), "\n## "+release+"\n")
	if !ok {
		return fmt.Errorf("CHANGELOG.md lacks the heading %q", "## "+release)
	}
	steps, items := parseBreaks(string(list)), listItems(since)

	var problems []error
	for _, line := range found {
		step, listed := steps[line]
		switch {
		case !listed:
			problems = append(problems, fmt.Errorf("this breaks release %s. Undo it, or list it in %s:\n%s", release, file, line))
		case step == "":
			problems = append(problems, fmt.Errorf("%s gives no upgrade step for:\n%s", file, line))
		case !slices.Contains(items, step):
			problems = append(problems, fmt.Errorf("CHANGELOG.md lacks this upgrade step, above the entry for %s:\n- %s", release, step))
		}
	}
	for _, line := range slices.Sorted(maps.Keys(steps)) {
		if !slices.Contains(found, line) {
			problems = append(problems, fmt.Errorf("this is no break. Remove it from %s:\n%s", file, line))
		}
	}
	return errors.Join(problems...)
}

// entry matches adjacent breaks, and the indented step below them.
var entry = regexp.MustCompile(`(?m)^((?:[^#\s].*\n)+)((?:[ \t].*\n)*)`)

// parseBreaks returns each listed break's upgrade step.
func parseBreaks(list string) map[string]string {
	steps := map[string]string{}
	for _, match := range entry.FindAllStringSubmatch(list+"\n", -1) {
		for line := range strings.Lines(match[1]) {
			steps[strings.TrimSpace(line)] = unwrap(match[2])
		}
	}
	return steps
}

var listItem = regexp.MustCompile(`(?m)^- (.*(?:\n[ \t].*)*)`)

func listItems(markdown string) []string {
	var items []string
	for _, match := range listItem.FindAllStringSubmatch(markdown, -1) {
		items = append(items, unwrap(match[1]))
	}
	return items
}

func unwrap(text string) string { return strings.Join(strings.Fields(text), " ") }
