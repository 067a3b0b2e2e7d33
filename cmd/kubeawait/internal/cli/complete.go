package cli

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
)

// completionTimeout is how long a press of the tab key may wait for the cluster.
const completionTimeout = 2 * time.Second

var commonKinds = []string{
	"configmap/", "cronjob/", "daemonset/", "deployment/", "ingress/", "job/", "namespace/",
	"pod/", "pvc/", "secret/", "service/", "statefulset/",
}

func completeFlag(cmd *cobra.Command, flag string, directive cobra.ShellCompDirective, choices ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, directive)) // fails only for a flag that does not exist
}

func completeSetting(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	var choices []string
	for _, setting := range await.Settings() {
		choices = append(choices, setting.Name+"=\t"+setting.Values)
	}
	return choices, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

func (c *connection) completeContext(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	source, err := c.source()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	config, err := source.Read()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	return slices.Sorted(maps.Keys(config.Contexts)), cobra.ShellCompDirectiveNoFileComp
}

// completeTarget offers kinds and, after the slash, the names in the cluster.
func (c *connection) completeTarget(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	kindName, _, hasSlash := strings.Cut(typed, "/")
	if !hasSlash {
		return commonKinds, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	}
	ctx, cancel := context.WithTimeout(cmd.Context(), completionTimeout)
	defer cancel()
	client, namespace, err := c.open(rest.NoWarnings{}, func() int { return 0 })
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	kind, err := client.Resolve(ctx, kindName)
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	refs, err := client.Select(ctx, kind, apply.SelectOptions{Namespace: namespace})
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	var choices []string
	for _, ref := range refs {
		choices = append(choices, kindName+"/"+ref.Name)
	}
	return choices, cobra.ShellCompDirectiveNoFileComp
}
