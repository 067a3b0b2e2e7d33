package contents

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubeawait/kubeawait/internal/fields"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/status"
	"github.com/kubeawait/kubeawait/internal/text"
)

// maxFields bounds the fields that the description of one object names.
const maxFields = 8

var (
	plainKey = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)
	// public matches the fields whose values a plan shows. Terraform does not say which others are sensitive.
	public = regexp.MustCompile(`^apiVersion$|^spec\.replicas$|^spec\.(.*\.)?(image|resources\.(requests|limits)\.(cpu|memory|storage))$`)
)

// Difference is how a manifest has changed.
type Difference []change

type change struct {
	// text begins with the field's path.
	text      string
	hasValues bool
}

// Earlier returns the manifest among these that another has taken the place of, or nil.
func (c Contents) Earlier(o *Object) *Object { return c.byID[o.id] }

// Same reports whether two versions hold the same manifests, whatever their order, layout and comments.
func Same(a, b Contents) bool {
	return a.Unknown+b.Unknown == 0 && len(a.Objects) == len(b.Objects) && !slices.ContainsFunc(b.Objects, func(o *Object) bool {
		return a.Earlier(o) == nil || Compare(a.Earlier(o), o) != nil
	})
}

// Compare returns nil if two manifests of one object are the same.
func Compare(before, after *Object) Difference {
	c := comparison{showsValues: !before.secret && !after.secret && !secret.Is(after)}
	c.values("", before.Object.Object, after.Object.Object)
	return c.changes
}

// OnlyLabels reports whether nothing else has changed.
func (d Difference) OnlyLabels() bool {
	return !slices.ContainsFunc(d, func(c change) bool { return !strings.HasPrefix(c.text, "metadata.labels") })
}

// String names the first few fields, those with values first. It is not redacted.
func (d Difference) String() string {
	var withValues, others []string
	for _, c := range d {
		if c.hasValues {
			withValues = append(withValues, c.text)
		} else {
			others = append(others, c.text)
		}
	}
	return text.List(append(withValues, others...), maxFields)
}

type comparison struct {
	showsValues bool
	changes     Difference
}

func (c *comparison) values(path string, a, b any) {
	if fields.Equal(a, b) || path == "metadata.namespace" { // to name the release's own is no change
		return
	}
	mapA, isMapA := a.(map[string]any)
	mapB, isMapB := b.(map[string]any)
	listA, isListA := a.([]any)
	listB, isListB := b.([]any)
	found := len(c.changes)
	switch {
	case isMapA && isMapB:
		for _, key := range fields.Keys(mapA, mapB) {
			c.values(join(path, key), mapA[key], mapB[key])
		}
		if path == "" || path == "metadata" {
			return
		}
	case isListA && isListB:
		c.lists(path, listA, listB)
	}
	if len(c.changes) == found { // of a list, only the order may differ
		c.changes = append(c.changes, c.describe(path, a, b))
	}
}

// lists compares items by their names if all have one, and otherwise by their places.
func (c *comparison) lists(path string, a, b []any) {
	namedA, namedB := byName(a), byName(b)
	switch {
	case len(namedA) == len(a) && len(namedB) == len(b):
		for _, name := range fields.Keys(namedA, namedB) {
			c.values(path+"["+name+"]", namedA[name], namedB[name])
		}
	case len(a) == len(b):
		for i := range a {
			c.values(path+"["+strconv.Itoa(i)+"]", a[i], b[i])
		}
	}
}

func (c *comparison) describe(path string, a, b any) change {
	from, hadValue := status.Scalar(a)
	to, hasValue := status.Scalar(b)
	switch {
	case a == nil:
		return change{text: path + " (added)"}
	case b == nil:
		return change{text: path + " (removed)"}
	case c.showsValues && hadValue && hasValue && public.MatchString(path):
		return change{text: fmt.Sprintf("%s (%s -> %s)", path, from, to), hasValues: true}
	}
	return change{text: path}
}

func byName(items []any) map[string]any {
	named := map[string]any{}
	for _, item := range items {
		if name, ok := status.Field(item, "name").(string); ok {
			named[name] = item
		}
	}
	return named
}

// join writes no quotes, which a plan would escape.
func join(path, key string) string {
	if !plainKey.MatchString(key) {
		return path + "[" + key + "]"
	}
	return strings.TrimPrefix(path+"."+key, ".")
}
