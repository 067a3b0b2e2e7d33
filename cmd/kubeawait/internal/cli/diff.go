package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/cmd/kubeawait/internal/view"
)

func diffCommand(c *connection) *cobra.Command {
	var f verbFlags
	cmd := &cobra.Command{
		Use:   "diff -f FILE|DIR|-",
		Short: "Show what an apply would create, change and prune",
		Long: `Show what an apply with the same flags would create, change and prune, as a
unified diff. Nothing is written. A Secret's keys are shown, and its values never.

Exit status: 0 no change; 1 a change; more than 1 an error.`,
		Example: `  # Compare a folder with the cluster
  kubeawait diff -f deploy/

  # See what a chart's upgrade would change and delete
  helm template shop ./chart | kubeawait diff -f - --release shop --prune`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.checkApply(cmd, args); err != nil {
				return err
			}
			changes := false
			err := runVerb(cmd, c, f, view.Diff, func(ctx context.Context, s *session) (apply.Report, error) {
				report, err := runDiff(ctx, s)
				changes = slices.ContainsFunc(report.Items, func(item apply.Item) bool { return item.Diff != "" })
				return report, err
			})
			switch {
			case errors.Is(err, exitStatus(exitFailed)): // a script would take that for a change
				return exitStatus(exitUsage)
			case err == nil && changes:
				return exitStatus(exitChanges)
			}
			return err
		},
	}
	f.bindApply(cmd)
	return cmd
}

func runDiff(ctx context.Context, s *session) (apply.Report, error) {
	client, manifests, err := s.fromFiles(ctx, true)
	if err != nil {
		return apply.Report{}, err
	}
	return client.Diff(ctx, manifests, s.options)
}
