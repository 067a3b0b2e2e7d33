package object

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/settings"
	"github.com/kubeawait/kubeawait/internal/shell"
)

// Refusal is a change that cannot be made in place, and for which only the user may ask for a replacement.
type Refusal struct {
	// Summary is one line that names the object and the fields.
	Summary string
	// Advice says what a replacement would do, and what to do in its place.
	Advice string
	// Annotate is how to ask for the replacement in the manifest. It continues "To replace the object all the same, ".
	Annotate string
}

// RefuseMove refuses to replace an imported object only because its manifest names no namespace. Otherwise it returns nil.
func RefuseMove(change apply.Change) *Refusal {
	if !change.Imported || change.New.GetNamespace() != "" || !slices.Contains(apply.Replaces(change).Paths, "metadata.namespace") {
		return nil
	}
	return &Refusal{
		Summary: change.Stored.String() + " was imported from another namespace",
		Advice: fmt.Sprintf("The manifest names no namespace, and the provider's is %s: "+
			"set metadata.namespace to %s to keep the object, or to another to replace it.", change.Namespace, change.Stored.Namespace),
	}
}

// RefuseReplacement refuses a replacement that would stop a database or lose stored data, unless the manifest asks for it. It returns nil
// if the host may follow [apply.Replaces]. rerun is the host's command for a run that first refreshes.
func RefuseReplacement(change apply.Change, connection await.Connection, rerun string) *Refusal {
	found := apply.Replaces(change)
	if len(found.Paths) == 0 || found.Identity || settings.AskedOfProvider(change.New) != 0 {
		return nil
	}
	ref := change.Stored
	var advice string
	switch ref.GroupVersionKind().GroupKind().String() {
	case "StatefulSet.apps":
		advice = statefulSetAdvice(change, found.Paths, shell.Connection(connection), rerun)
	case "PersistentVolumeClaim":
		advice = "A replacement would delete the PVC, and with it the volume's data unless its reclaim policy is Retain. " +
			"Revert the change, or add a PVC of another name and copy the data."
	case "PersistentVolume":
		advice = "A replacement would delete the volume, and with it its data unless its reclaim policy is Retain. " +
			"Revert the change, or add a volume of another name and copy the data."
	}
	if advice == "" {
		return nil
	}
	annotate := "annotate it with " + settings.ReplaceKey + ": if-needed"
	if annotations.Get(change.New, settings.KeepKey) != "" {
		annotate += " and remove " + settings.KeepKey
	}
	return &Refusal{Summary: fmt.Sprintf("%s cannot change %s in place", ref, strings.Join(found.Paths, ", ")), Advice: advice, Annotate: annotate}
}

// statefulSetAdvice returns "" for a replacement that is no threat to the PVCs.
func statefulSetAdvice(change apply.Change, paths []string, connection shell.Connection, rerun string) string {
	templates, _ := Path{"spec", "volumeClaimTemplates"}.In(change.Old.Object).([]any)
	whenDeleted := Path{"spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted"}.In(change.Old.Object)
	deletesClaims := len(templates) > 0 && whenDeleted == "Delete"
	effect := "A replacement would stop every pod, and leave the existing PVCs as they are."
	if deletesClaims {
		effect = "A replacement would stop every pod and delete the PVCs, since persistentVolumeClaimRetentionPolicy.whenDeleted is Delete."
	}
	switch {
	case slices.Contains(paths, "spec.volumeClaimTemplates"):
		how, steps := " To change the template for new PVCs while the pods run,", resizeCommands(change, templates)
		if len(steps) > 0 {
			how = " To resize the PVCs while the pods run, patch each PVC (these commands are for the first pod's), then"
		}
		steps = append(steps, shell.Kubectl(change.Stored.Namespace, "delete", []string{"statefulset", change.Stored.Name}, "--cascade=orphan"))
		for i, step := range steps {
			steps[i] = connection.Direct(step)
		}
		return effect + how + " delete the StatefulSet alone and create it again:\n\n  " + strings.Join(append(steps, rerun), "\n  ")
	case deletesClaims:
		return effect + " To keep them, first set that to Retain, in a run of its own."
	}
	return ""
}

// resizeCommands returns a command for the first PVC of each template whose size changes.
func resizeCommands(change apply.Change, before []any) (commands []string) {
	name, size := Path{"metadata", "name"}, Path{"spec", "resources", "requests", "storage"}
	after, _ := Path{"spec", "volumeClaimTemplates"}.In(change.New.Object).([]any)
	for _, template := range after {
		resized := slices.ContainsFunc(before, func(old any) bool {
			return equal(name.In(old), name.In(template)) && !equal(size.In(old), size.In(template))
		})
		if resized && size.In(template) != change.Unknown {
			pvc := fmt.Sprintf("%v-%s-0", name.In(template), change.Stored.Name)
			patch := fmt.Sprintf(`{"spec":{"resources":{"requests":{"storage":%s}}}}`, asJSON(size.In(template)))
			commands = append(commands, shell.Kubectl(change.Stored.Namespace, "patch", []string{"pvc", pvc}, "-p", patch))
		}
	}
	return commands
}
