package mend

import (
	"regexp"
	"slices"

	"github.com/kubeawait/kubeawait/internal/fields"
	"github.com/kubeawait/kubeawait/internal/status"
)

// reference matches $(NAME) in a variable's value, and the $$ that escapes one.
var reference = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

// maxExpanded bounds a value that references to earlier ones make longer. Linux takes no longer variable.
const maxExpanded = 128 << 10

// keepReferences prepares for dropping all but the last entry of each variable. The kubelet expands $(NAME) from
// the entries above, so a reference to an entry that is about to go would be left unexpanded.
func keepReferences(container map[string]any) {
	items, _ := container["env"].([]any)
	last := map[string]int{}
	for i, item := range items {
		last[referenceTo(item)] = i
	}
	if len(last) == len(items) {
		return
	}
	going := map[string]int{} // the entry that a reference means at this point, if it is not the last
	var kept []any
	moved := map[int]int{} // the place where a last entry is needed
	for i, item := range items {
		variable, _ := item.(map[string]any)
		if value, isText := variable["value"].(string); isText {
			size := len(value)
			variable["value"] = reference.ReplaceAllStringFunc(value, func(match string) string {
				meant, isGoing := going[match]
				if !isGoing {
					return match
				}
				earlier, _ := items[meant].(map[string]any)
				text, _ := earlier["value"].(string)
				size += len(text)
				if earlier["valueFrom"] == nil && size <= maxExpanded && !fields.Equal(earlier, items[last[match]]) {
					return text
				}
				if _, isMoved := moved[last[match]]; !isMoved {
					moved[last[match]] = meant
				}
				return match
			})
		}
		going[referenceTo(item)] = i
		if last[referenceTo(item)] == i {
			delete(going, referenceTo(item))
		}
	}
	// Where the value cannot be filled in, or need not be, the last entry moves up behind the one that was meant.
	for i, item := range items {
		winner := last[referenceTo(item)]
		place, isMoved := moved[winner]
		switch {
		case !isMoved || i < place:
			kept = append(kept, item)
		case i == place:
			kept = append(kept, item, items[winner])
		}
	}
	container["env"] = kept
}

func referenceTo(item any) string {
	variable, _ := item.(map[string]any)
	name, _ := variable["name"].(string)
	return "$(" + name + ")"
}

// portNumbers returns the numbers of a container's ports, by their names.
func portNumbers(container map[string]any) map[string]any {
	numbers := map[string]any{}
	ports, _ := container["ports"].([]any)
	for _, item := range slices.Backward(ports) {
		port, _ := item.(map[string]any)
		if name, isNamed := port["name"].(string); isNamed {
			numbers[name] = port["containerPort"]
		}
	}
	return numbers
}

// numberPorts makes the probes and lifecycle hooks use the number of a port whose name has been dropped.
func numberPorts(container, dropped map[string]any) {
	for _, handler := range [][]string{{"startupProbe"}, {"readinessProbe"}, {"livenessProbe"}, {"lifecycle", "postStart"}, {"lifecycle", "preStop"}} {
		for _, kind := range []string{"httpGet", "tcpSocket"} {
			action := status.Map(container, append(handler, kind)...)
			name, _ := action["port"].(string)
			if name != "" && dropped[name] != nil {
				action["port"] = dropped[name]
			}
		}
	}
}
