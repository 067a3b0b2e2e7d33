// Package settings turns options and annotations into the settings of one
// call. One table defines every setting. A value or key that does not fit it is
// refused or, if it was found in the cluster, reported and ignored.
package settings

import (
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/condition"
)

const (
	prefix         = "kubeawait.io/"
	instancePrefix = prefix + "instance-"
)

// Values are the settings in force. They are safe for concurrent use.
type Values struct {
	// Rule holds the settings that rules read.
	Rule                               Rule
	SkipCreate, SkipUpdate, SkipDelete bool
	// Timeout is never 0. StallTimeout is 0 if it is off.
	Timeout, StallTimeout time.Duration
	// NoFailFast lets no trouble fail a wait. FailAfter, unless nil, is how long
	// trouble must last.
	NoFailFast    bool
	FailAfter     *time.Duration
	OnlyConfirmed bool
	LogLines      int

	// These are for writes, and are zero when unset.
	Keep, Force  *bool
	FieldManager string
	Propagation  metav1.DeletionPropagation
	Replace      Replace

	// The user's own conditions, each nil if not given.
	WaitFor             []condition.Condition
	ReadyWhen, FailWhen condition.Condition
}

// Replace says when the user wants an object deleted and created anew. Zero means never.
type Replace int

// The values of the setting replace.
const (
	ReplaceIfNeeded Replace = iota + 1
	ReplaceAlways
)

// Rule converts to awaiters.Settings, which documents its fields.
type Rule struct {
	RolloutPercent                                         int
	StableFor                                              *time.Duration
	OldPodsGone, WaitSuspended, FollowWrites, PodSucceeded bool
	Endpoints, EndpointsIfAny, NoAddress                   bool
}

// Layers are the sources of settings. Any may be nil.
type Layers struct {
	// Call and Defaults are keyed by bare name. Annotations are the object's.
	// Definition holds its CRD's annotations, of which only instance-* keys count.
	Call, Annotations, Definition, Defaults map[string]string
	// Kind is the object's. It decides whether pulumi.com/skipAwait covers deletion.
	Kind schema.GroupKind
}

// Error says why a setting was refused.
type Error struct {
	// Key is the full annotation key, or the bare name of an option.
	Key string
	// Value is what was given.
	Value   string
	Problem string
	// Example is a good value, or empty if it is the key that is wrong.
	Example string
	// OnDefinition says that the annotation is the CRD's, not the object's.
	OnDefinition bool
}

func (e *Error) Error() string {
	key := e.Key
	if e.OnDefinition {
		key += " on its CustomResourceDefinition"
	}
	if e.Example == "" {
		return key + ": " + e.Problem
	}
	value := "the value"
	if len(e.Value) <= 200 {
		value = fmt.Sprintf("%q", e.Value)
	}
	return fmt.Sprintf("%s: cannot use %s: %s; for example: %s", key, value, e.Problem, e.Example)
}

// Parse checks every layer, and returns the values that win: those of Call, then
// of kubeawait.io/ annotations, pulumi.com/ annotations, Definition, Defaults, and
// last the built-in defaults. An empty value is unset. The error is an [*Error].
func Parse(l Layers) (Values, error) {
	v, ignored, err := ParseLive(l)
	if err == nil && len(ignored) > 0 {
		return Values{}, ignored[0]
	}
	return v, err
}

// ParseLive is [Parse] for annotations that were found in the cluster, where anyone may have put them.
// It ignores each bad one, and returns them. Only a bad option is an error.
func ParseLive(l Layers) (v Values, ignored []*Error, err error) {
	v = Values{Timeout: DefaultTimeout, LogLines: defaultLogLines}
	var scratch Values // a CRD's rules are checked with it, but are not its own
	for _, layer := range []layer{
		{into: &v, given: l.Defaults, table: table},
		{into: &v, given: l.Definition, prefix: instancePrefix, table: instanceTable, onDefinition: true},
		{into: &v, given: l.Annotations, prefix: pulumiPrefix, table: pulumiTable, foreign: true},
		{into: &scratch, given: l.Annotations, prefix: instancePrefix, table: instanceTable},
		{into: &v, given: l.Annotations, prefix: prefix, table: table},
		{into: &v, given: l.Call, table: table},
	} {
		bad := layer.apply()
		if len(bad) > 0 && layer.prefix == "" {
			return Values{}, nil, bad[0]
		}
		ignored = append(ignored, bad...)
		if layer.foreign && pulumiSkipsDelete(l) {
			v.SkipDelete = true
		}
	}
	return v, ignored, nil
}

// Ignoring begins each of [Warnings].
const Ignoring = "ignoring "

// Warnings describes the first few of an object's bad annotations. The text is not redacted.
func Warnings(ignored []*Error) (warnings []string) {
	const most = 5
	for _, problem := range ignored[:min(len(ignored), most)] {
		warnings = append(warnings, Ignoring+problem.Error())
	}
	return warnings
}

// layer is the keys of one map that have one prefix. Options have none.
type layer struct {
	into   *Values
	given  map[string]string
	prefix string
	table  []setting
	// foreign says that the prefix is another tool's, which has keys of its own.
	foreign, onDefinition bool
}

// apply stores the good values, and returns the bad ones.
func (l layer) apply() (bad []*Error) {
	var keys []string
	for key := range l.given {
		if strings.HasPrefix(key, l.prefix) && (l.prefix != prefix || !reserved(key)) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys) // the same input always gets the same error
	ruleGiven := false
	for _, key := range keys {
		name, value := key[len(l.prefix):], strings.TrimSpace(l.given[key])
		i := slices.IndexFunc(l.table, func(s setting) bool { return s.Name == name })
		if i < 0 && !l.foreign {
			bad = append(bad, &Error{Key: key, Value: value, Problem: l.unknown(name), OnDefinition: l.onDefinition})
		}
		if i < 0 || value == "" {
			continue
		}
		s, next := l.table[i], *l.into // a parser that fails may have stored half of its value
		if s.isRule && !ruleGiven {
			next.WaitFor, next.ReadyWhen = nil, nil
		}
		if err := s.parse(&next, value); err != nil {
			bad = append(bad, &Error{Key: key, Value: value, Problem: err.Error(), Example: s.example, OnDefinition: l.onDefinition})
			continue
		}
		*l.into, ruleGiven = next, ruleGiven || s.isRule
	}
	return bad
}

// reserved reports whether a kubeawait.io/ key is other than a setting of this object.
func reserved(key string) bool {
	return key == annotations.Hash || strings.HasPrefix(key, annotations.Release) || strings.HasPrefix(key, instancePrefix)
}
