package catalogue

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/internal/condition"
)

// Entry is the rule for some kinds. Most fields are named after its keys.
type Entry struct {
	// Origin is the name of its project, or of the user's file.
	Origin string
	Line   int
	// Groups and Kinds are patterns for [path.Match].
	Groups, Kinds []string
	// Source names the operator's files that the entry rests on.
	Source []string

	NeverReports, MayNotReport, IgnoreGeneration, RunsOnce, NoPods bool
	When, PausedWhen, CurrentWhen, OutdatedWhen                    Tests
	ReadyAfter                                                     time.Duration
	Rule
	// Also is nil unless another object must be ready too.
	Also *Other
}

// Rule says when an object is ready or has failed, and why.
type Rule struct {
	ReadyWhen, FailWhen, StuckWhen Tests
	StuckFor                       time.Duration
	Message                        Texts
}

// Other is an object that an entry's object names, in its own namespace.
type Other struct {
	Resource  schema.GroupVersionResource
	Name      Texts
	IfPresent bool
	Rule
}

// Find returns the first entry whose key when holds for the object, or nil. See [Catalogue.For].
func (c Catalogue) Find(u *unstructured.Unstructured) *Entry {
	e, _ := c.Choose(u, nil)
	return e
}

// Choose is Find with the finding that decided. If that is too costly, no entry is known to fit.
func (c Catalogue) Choose(u *unstructured.Unstructured, timeUp <-chan struct{}) (*Entry, Finding) {
	for _, e := range c {
		switch found := e.When.All(u, condition.Options{TimeUp: timeUp}); {
		case found.Met:
			return e, found
		case found.TooCostly:
			return nil, found
		}
	}
	return nil, Finding{}
}

// expression is a line of a file, which is compiled when it is first used.
type expression[T any] struct {
	text    string
	line    int
	compile func() (T, error)
}

// Tests are those under one key.
type Tests []expression[condition.Condition]

// Finding is the outcome of some tests.
type Finding struct {
	condition.Outcome
	// Test is the text of the one that decided, or "" if it took them all.
	Test string
}

// All stops at the first test that does not hold. If all hold, Seen is that of the first.
func (tests Tests) All(u *unstructured.Unstructured, options condition.Options) Finding {
	all := Finding{Outcome: condition.Outcome{Met: true}}
	for _, test := range tests {
		found := check(test, u, options)
		if !found.Met {
			return found
		}
		all.Seen = cmp.Or(all.Seen, found.Seen)
	}
	return all
}

// Any stops at the first test that holds, or is too costly.
func (tests Tests) Any(u *unstructured.Unstructured, options condition.Options) (none Finding) {
	for _, test := range tests {
		found := check(test, u, options)
		if found.Met || found.TooCostly {
			return found
		}
		none.Warning = cmp.Or(none.Warning, found.Warning)
	}
	return none
}

// ReadStatus reports whether any of the tests may read the status.
func (tests Tests) ReadStatus() bool { return tests.read(condition.Condition.ReadsStatus) }

// ReadMetadata reports whether any of them may read more than the spec and the status.
func (tests Tests) ReadMetadata() bool { return tests.read(condition.Condition.ReadsMetadata) }

func (tests Tests) read(reads func(condition.Condition) bool) bool {
	return slices.ContainsFunc(tests, func(test expression[condition.Condition]) bool {
		compiled, err := test.compile()
		return err == nil && reads(compiled)
	})
}

func check(test expression[condition.Condition], u *unstructured.Unstructured, options condition.Options) Finding {
	found := Finding{Test: strings.Join(strings.Fields(test.text), " ")}
	compiled, err := test.compile()
	if err != nil {
		found.Warning = "cannot compile " + found.Test + ": " + err.Error()
		return found
	}
	found.Outcome = compiled.Check(u, options)
	return found
}

// Texts are the places where an object may have some text.
type Texts []expression[condition.Text]

// First returns the first text that the object has, or "".
func (texts Texts) First(u *unstructured.Unstructured, options condition.Options) string {
	for _, text := range texts {
		if compiled, err := text.compile(); err == nil {
			if found := compiled.From(u, options); found != "" {
				return found
			}
		}
	}
	return ""
}
