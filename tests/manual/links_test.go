package manual

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

var (
	linkPattern    = regexp.MustCompile(`\]\(([^):]*)\)`) // an address on the web has a colon
	headingPattern = regexp.MustCompile(`(?m)^#+ (.+)`)
	notInAnchors   = regexp.MustCompile(`[^\w -]`)
)

func (p page) anchors() (anchors []string) {
	for _, heading := range headingPattern.FindAllStringSubmatch(p.prose, -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return anchors
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, path := range append(manualPages(t), "CHANGELOG.md", "CONTRIBUTING.md") {
		for _, link := range linkPattern.FindAllStringSubmatch(readPage(t, path).prose, -1) {
			file, anchor, hasAnchor := strings.Cut(link[1], "#")
			target := path
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
			}
			_, err := os.Stat(filepath.Join(checkout, target))
			if assert.NoError(t, err, "%s links to %s", path, link[1]) && hasAnchor {
				assert.Contains(t, readPage(t, target).anchors(), anchor, "%s links to %s", path, link[1])
			}
		}
	}
}

func TestTheIndexListsEveryPage(t *testing.T) {
	index := readPage(t, "docs/README.md").prose
	for _, path := range manualPages(t) {
		if filepath.Base(path) != "README.md" {
			assert.True(t, strings.Contains(index, "]("+strings.TrimPrefix(path, "docs/")+")"), path)
		}
	}
}
