package catalogue

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/internal/condition"
)

// MaxBytes is the limit of one file.
const MaxBytes = 256 << 10

const defaultStuckFor = time.Minute

// Parse reads a file and compiles all of it. An error names the file and the line.
func Parse(name string, data []byte) (Catalogue, error) {
	entries, err := read(name, data)
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		if err := e.Compile(); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// Compile compiles all of an entry now, and returns the first error.
func (e *Entry) Compile() error {
	other := cmp.Or(e.Also, &Other{})
	err := cmp.Or(
		compileAll(e.When, e.PausedWhen, e.CurrentWhen, e.OutdatedWhen, e.ReadyWhen, e.FailWhen, e.StuckWhen, other.ReadyWhen, other.FailWhen, other.StuckWhen),
		compileAll(e.Message, other.Name, other.Message),
	)
	return inFile(e.Origin, err)
}

func compileAll[List ~[]expression[T], T any](lists ...List) error {
	for _, list := range lists {
		for _, e := range list {
			if _, err := e.compile(); err != nil {
				return errorAt(e.line, "%v", err)
			}
		}
	}
	return nil
}

// read compiles nothing.
func read(name string, data []byte) (entries Catalogue, err error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("%s: larger than the limit of %d KiB", name, MaxBytes>>10)
	}
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // the parser refuses what is not text
	in := &file{bytesLeft: MaxBytes}
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))) {
		in.lines = append(in.lines, []rune(line))
	}
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && len(entries) == 0:
			return nil, fmt.Errorf("%s: it has no rules", name)
		case errors.Is(err, io.EOF):
			return entries, nil
		case err != nil:
			return nil, inFile(name, fromYAML(err, 1))
		}
		for _, node := range itemsOf(document.Content[0]) {
			e, err := readEntry(newMapping(node, in))
			if err != nil {
				return nil, inFile(name, err)
			}
			e.Origin = name
			entries = append(entries, e)
		}
	}
}

func readEntry(m *mapping) (*Entry, error) {
	e := &Entry{
		Line: m.node.Line, Groups: m.patterns("group"), Kinds: m.patterns("kind"), When: tests(m, "when"), Rule: readRule(m),
		PausedWhen: tests(m, "paused-when"), CurrentWhen: tests(m, "current-when"), OutdatedWhen: tests(m, "outdated-when"),
		ReadyAfter: m.duration("ready-after"), IgnoreGeneration: m.flag("ignore-generation"),
		NeverReports: m.flag("never-reports"), MayNotReport: m.flag("may-not-report"), RunsOnce: m.flag("runs-once"), NoPods: m.flag("no-pods"),
	}
	for _, node := range m.list("source") {
		e.Source = append(e.Source, node.Value)
	}
	if node := m.take("also"); node != nil {
		var err error
		e.Also, err = readOther(newMapping(node, m.file))
		m.err = cmp.Or(m.err, err)
	}
	if err := m.finish("group", "kind"); err != nil {
		return nil, err
	}
	readsStatus := len(e.ReadyWhen)+len(e.FailWhen)+len(e.StuckWhen)+len(e.CurrentWhen)+len(e.OutdatedWhen)+len(e.Message) > 0 || e.Also != nil || e.MayNotReport
	switch {
	case e.NeverReports && readsStatus:
		return nil, errorAt(e.Line, "a kind that never reports has no status to test")
	case !e.NeverReports && !readsStatus && len(e.PausedWhen) == 0:
		return nil, errorAt(e.Line, "this rule says nothing: give it ready-when, fail-when or never-reports")
	}
	return e, nil
}

func readRule(m *mapping) Rule {
	return Rule{
		ReadyWhen: tests(m, "ready-when"), FailWhen: tests(m, "fail-when"),
		StuckWhen: tests(m, "stuck-when"), StuckFor: cmp.Or(m.duration("stuck-for"), defaultStuckFor),
		Message: expressions(m, "message", condition.ParseText),
	}
}

func readOther(m *mapping) (*Other, error) {
	other := &Other{Name: expressions(m, "name", condition.ParseText), IfPresent: m.flag("if-present"), Rule: readRule(m)}
	if node := m.one("resource"); node != nil {
		groupVersion, plural := path.Split(node.Value)
		version, err := schema.ParseGroupVersion(strings.TrimSuffix(groupVersion, "/"))
		if err != nil || version.Version == "" || plural == "" || plural != strings.ToLower(plural) {
			m.refuse(node, "resource must be an apiVersion and a plural, as in batch/v1/jobs")
		}
		other.Resource = version.WithResource(plural)
	}
	return other, m.finish("resource", "name")
}

func tests(m *mapping, key string) Tests { return expressions(m, key, condition.ParseEither) }
