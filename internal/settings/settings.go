// Package settings turns options and annotations into the settings of one
// call. One table defines every setting; a value or key that does not fit it is
// refused, never ignored.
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

	// The user's own conditions, each nil if not given.
	WaitFor             []condition.Condition
	ReadyWhen, FailWhen condition.Condition
}

// Rule converts to awaiters.Settings, which documents its fields.
type Rule struct {
	RolloutPercent                                   int
	StableFor                                        *time.Duration
	OldPodsGone, WaitSuspended, Endpoints, NoAddress bool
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
	v := Values{Timeout: defaultTimeout, LogLines: defaultLogLines}
	var scratch Values // a CRD's rules are checked with it, but are not its own
	for _, layer := range []layer{
		{into: &v, given: l.Defaults, table: table},
		{into: &v, given: l.Definition, prefix: instancePrefix, table: instanceTable, onDefinition: true},
		{into: &v, given: l.Annotations, prefix: pulumiPrefix, table: pulumiTable, foreign: true},
		{into: &scratch, given: l.Annotations, prefix: instancePrefix, table: instanceTable},
		{into: &v, given: l.Annotations, prefix: prefix, table: table},
		{into: &v, given: l.Call, table: table},
	} {
		if err := layer.apply(); err != nil {
			return Values{}, err
		}
		if layer.foreign && pulumiSkipsDelete(l) {
			v.SkipDelete = true
		}
	}
	return v, nil
}

// layer is the keys of one map that have one prefix.
type layer struct {
	into   *Values
	given  map[string]string
	prefix string
	table  []setting
	// foreign says that the prefix is another tool's, which has keys of its own.
	foreign, onDefinition bool
}

func (l layer) apply() error {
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
			return &Error{Key: key, Value: value, Problem: l.unknown(name), OnDefinition: l.onDefinition}
		}
		if i < 0 || value == "" {
			continue
		}
		s := l.table[i]
		if s.isRule && !ruleGiven {
			l.into.WaitFor, l.into.ReadyWhen, ruleGiven = nil, nil, true
		}
		if err := s.parse(l.into, value); err != nil {
			return &Error{Key: key, Value: value, Problem: err.Error(), Example: s.example, OnDefinition: l.onDefinition}
		}
	}
	return nil
}

// reserved reports whether a kubeawait.io/ key is other than a setting of this object.
func reserved(key string) bool {
	return key == annotations.Hash || strings.HasPrefix(key, annotations.Release) || strings.HasPrefix(key, instancePrefix)
}
