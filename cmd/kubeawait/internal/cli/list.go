package cli

import (
	"context"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/cmd/kubeawait/internal/view"
)

func listCommand(c *connection) *cobra.Command {
	var f verbFlags
	var everywhere bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the releases",
		Long:  `List the releases of a namespace, with their version, size and age.`,
		Example: `  # The releases of every namespace
  kubeawait list -A

  # One line of JSON per release
  kubeawait list -n shop -o json`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runVerb(cmd, c, f, view.List, func(ctx context.Context, s *session) (apply.Report, error) {
				return apply.Report{}, runList(ctx, s, everywhere)
			})
		},
	}
	f.bindTimeoutAndOutput(cmd, "the deadline, such as 90s", "release")
	cmd.Flags().BoolVarP(&everywhere, "all-namespaces", "A", false, "list the releases of every namespace")
	return cmd
}

func runList(ctx context.Context, s *session, everywhere bool) error {
	client, err := s.connect(ctx)
	if err != nil {
		return err
	}
	namespace := s.options.Namespace
	if everywhere {
		namespace = metav1.NamespaceAll
	}
	releases, err := client.ListReleases(ctx, namespace)
	if err != nil {
		return err
	}
	return s.view.Releases(releases, namespace)
}
