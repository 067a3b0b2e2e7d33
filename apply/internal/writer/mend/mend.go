// Package mend makes a manifest that client-side kubectl accepts fit for a server-side apply.
// It does no I/O, and never modifies what it is given.
package mend

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/fields"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/status"
)

// Manifest returns a copy with all the mending that needs no schema. The warnings quote no value but the keys of a list's items.
func Manifest(manifest *unstructured.Unstructured) (mended *unstructured.Unstructured, warnings []string) {
	object, kind := fields.Copy(manifest.Object).(map[string]any), manifest.GroupVersionKind().GroupKind()
	if resources.BuiltIn(kind.Group) {
		dropBuiltInNulls(object, kind.String())
	} else {
		dropNulls(status.Map(object, "metadata"), nil)
	}
	warnings = dropKnownRepeats(object, kind.String())
	// Without this, to drop our last key would remove the whole map, with the keys that have no owner on record.
	if kind.String() == "Secret" && object["data"] == nil {
		object["data"] = map[string]any{}
	}
	// A controller writes the rules of an aggregated role, whatever the manifest says.
	if kind.String() == "ClusterRole.rbac.authorization.k8s.io" && object["aggregationRule"] != nil {
		delete(object, "rules")
	}
	return &unstructured.Unstructured{Object: object}, warnings
}

const (
	quoted = `"(?:[^"\\]|\\.)*"`
	inList = `\[(?:` + quoted + `|[^\]"])*\]`
	aPath  = `((?:` + inList + `|[^\s\[])+)`
)

// What the API server says of a manifest that only its schema shows to need mending.
var (
	refusedNull = regexp.MustCompile(`\s` + aPath + ` in body must be of type \S+: "null"|` +
		`\s\.` + aPath + `: (?:field not declared in schema|element \d+: associative list .* null)`)
	repeatedKey = regexp.MustCompile(`\s\.` + aPath + `: duplicate entries for key (` + inList + `)`)
	selector    = regexp.MustCompile(inList)
	keyField    = regexp.MustCompile(`([^\[,=]*)=(` + quoted + `|[^,\]]*)`)
)

// AfterRefusal returns a copy without the nulls and the repeated items that the API server's message refuses, or nil
// if it refuses none. A null that a custom resource's schema allows may mean something, and so stays.
func AfterRefusal(manifest *unstructured.Unstructured, message string) (mended *unstructured.Unstructured, warnings []string) {
	nulls, repeats := map[string]bool{}, map[string][]map[string]any{}
	for _, match := range refusedNull.FindAllStringSubmatch(message, -1) {
		nulls[patternOf(match[1]+match[2])] = true
	}
	for _, match := range repeatedKey.FindAllStringSubmatch(message, -1) {
		list := patternOf(match[1])
		repeats[list] = append(repeats[list], parseKey(match[2]))
	}
	if len(nulls)+len(repeats) == 0 {
		return nil, nil
	}
	object := fields.Copy(manifest.Object).(map[string]any)
	visit(object, place{}, func(parent map[string]any, name string, at place) {
		if nulls[at.pattern] {
			dropNull(parent, name)
		}
		for _, key := range repeats[at.pattern] {
			warnings = append(warnings, dropRepeats(parent, name, at.path, key)...)
		}
	})
	if fields.Equal(object, manifest.Object) {
		return nil, nil
	}
	return &unstructured.Unstructured{Object: object}, warnings
}

// parseKey reads [port=80,protocol="TCP"]. The server has filled in what an item leaves out, so each value serves as a default.
// For a list of plain values, it returns nil.
func parseKey(text string) (defaults map[string]any) {
	if strings.HasPrefix(text, "[=") {
		return nil
	}
	defaults = map[string]any{}
	for _, match := range keyField.FindAllStringSubmatch(text, -1) {
		var value any
		if unquoted, err := strconv.Unquote(match[2]); err == nil {
			value = unquoted
		} else {
			_ = json.Unmarshal([]byte(match[2]), &value) // a number or a boolean
		}
		defaults[match[1]] = value
	}
	return defaults
}

// place is where a field is: spec.containers[0].env as a path, and .spec.containers.env as a pattern.
type place struct{ path, pattern string }

func patternOf(path string) string { return "." + selector.ReplaceAllString(path, "") }

// visit calls do for each member of each map, in order, before it goes into what do has left of that member.
func visit(value any, at place, do func(parent map[string]any, name string, at place)) {
	switch value := value.(type) {
	case map[string]any:
		for _, name := range fields.Keys(value, nil) {
			member := place{fields.Join(at.path, name), at.pattern + "." + name}
			do(value, name, member)
			visit(value[name], member, do)
		}
	case []any:
		for i, item := range value {
			visit(item, place{at.path + "[" + strconv.Itoa(i) + "]", at.pattern}, do)
		}
	}
}
