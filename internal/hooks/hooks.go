// Package hooks reads the hook annotations that charts carry for Helm and Argo CD.
package hooks

import (
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/annotations"
)

// Event is a point of a deploy or a deletion, in Helm's words.
type Event string

// The events at which kubeawait runs hooks.
const (
	PreInstall  Event = "pre-install"
	PostInstall Event = "post-install"
	PreUpgrade  Event = "pre-upgrade"
	PostUpgrade Event = "post-upgrade"
	PreDelete   Event = "pre-delete"
	PostDelete  Event = "post-delete"
)

// tools has the events that each tool's values stand for, with none for a rollback or a test.
// If an object has both annotations, Helm's decides, since such a chart was written for Helm.
var tools = []struct {
	key    string
	events map[string][]Event
}{
	{"helm.sh/hook", map[string][]Event{
		"pre-install": {PreInstall}, "post-install": {PostInstall}, "pre-upgrade": {PreUpgrade}, "post-upgrade": {PostUpgrade},
		"pre-delete": {PreDelete}, "post-delete": {PostDelete},
		"pre-rollback": nil, "post-rollback": nil, "test": nil, "test-success": nil, "test-failure": nil,
	}},
	{"argocd.argoproj.io/hook", map[string][]Event{
		"presync": {PreInstall, PreUpgrade}, "postsync": {PostInstall, PostUpgrade}, "predelete": {PreDelete}, "postdelete": {PostDelete}, "syncfail": nil,
	}},
}

// Hook says when an object runs, and when it is deleted. It is zero for an ordinary object.
type Hook struct {
	// Mark is the annotation, as in "helm.sh/hook: pre-install,pre-upgrade".
	Mark   string
	Events []Event
	// Weight orders the hooks of one event. It is nil if none is given. Helm takes one that is no integer for 0.
	Weight *int
	// The delete policies. With none given, DeleteBefore is set.
	DeleteBefore, DeleteOnSuccess, DeleteOnFailure bool
}

// Of reads an object's annotations. The object may be nil. One with no value that is
// known here, such as Helm 2's crd-install or Argo CD's Sync, is an ordinary object.
func Of(object *unstructured.Unstructured) (hook Hook) {
	for _, tool := range tools {
		values := list(object, tool.key)
		if len(values) == 0 {
			continue
		}
		unknown := false
		for _, value := range values {
			events, known := tool.events[strings.ToLower(value)]
			hook.Events, unknown = append(hook.Events, events...), unknown || !known
		}
		if unknown && !hook.ForDeploy() {
			return Hook{}
		}
		hook.Mark = tool.key + ": " + strings.Join(values, ",")
		if text := strings.TrimSpace(annotations.Get(object, "helm.sh/hook-weight")); text != "" {
			weight, _ := strconv.Atoi(text)
			hook.Weight = &weight
		}
		policies := list(object, tool.key+"-delete-policy")
		has := func(policy string) bool { // Helm writes hook-failed, and Argo CD HookFailed
			return slices.ContainsFunc(policies, func(given string) bool { return strings.EqualFold(strings.ReplaceAll(given, "-", ""), policy) })
		}
		hook.DeleteBefore, hook.DeleteOnSuccess, hook.DeleteOnFailure = len(policies) == 0 || has("BeforeHookCreation"), has("HookSucceeded"), has("HookFailed")
		break
	}
	return hook
}

func list(object *unstructured.Unstructured, key string) []string {
	return strings.Fields(strings.ReplaceAll(annotations.Get(object, key), ",", " "))
}

// IsHook reports whether the object is a hook of any kind.
func (h Hook) IsHook() bool { return h.Mark != "" }

// RunsAt reports whether the hook runs at any of the events.
func (h Hook) RunsAt(events ...Event) bool {
	return slices.ContainsFunc(events, func(event Event) bool { return slices.Contains(h.Events, event) })
}

// ForDeploy reports whether the hook runs in an install or an upgrade.
func (h Hook) ForDeploy() bool { return h.RunsAt(PreInstall, PostInstall, PreUpgrade, PostUpgrade) }

// NotForDeploy returns an object's hook annotation if its hooks are only for a deletion, a
// rollback or a test. Otherwise it returns "".
func NotForDeploy(object *unstructured.Unstructured) string {
	if hook := Of(object); !hook.ForDeploy() {
		return hook.Mark
	}
	return ""
}
