package status

// Containers returns the init containers and the containers of a pod, a workload or a CronJob, not copied.
func Containers(object map[string]any) (all []any) {
	for _, path := range [][]string{{"spec"}, {"spec", "template", "spec"}, {"spec", "jobTemplate", "spec", "template", "spec"}} {
		for _, field := range []string{"initContainers", "containers"} {
			containers, _ := Map(object, path...)[field].([]any)
			all = append(all, containers...)
		}
	}
	return all
}
