package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/cmd/kubeawait/internal/view"
)

func deleteCommand(c *connection) *cobra.Command {
	var f verbFlags
	cmd := &cobra.Command{
		Use:   "delete (-f FILE|DIR|- | KIND/NAME... | --release NAME)",
		Short: "Delete objects, and wait until they are gone",
		Long: `Delete objects, and wait until they and their pods are gone.

An object that is already absent is no error. With -f, a chart's delete hooks run,
and objects with a keep mark are kept. Name such an object to delete it.`,
		Example: `  # Delete what a file holds
  kubeawait delete -f app.yaml

  # Delete by name
  kubeawait delete deploy/web svc/web

  # Delete a release and its inventory
  kubeawait delete --release shop`,
		ValidArgsFunction: c.completeTarget,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.targets.parse(args); err != nil {
				return err
			}
			if f.targets.none() != cmd.Flags().Changed("release") {
				return errors.New("say what to delete, with one of -f FILE, KIND/NAME and --release NAME")
			}
			return runVerb(cmd, c, f, view.Changes, runDelete)
		},
	}
	f.bind(cmd)
	f.bindDryRun(cmd)
	f.bindNoHooks(cmd)
	cmd.Flags().StringVar(&f.options.Release, "release", "", "delete all that the release with this `name` owns")
	return cmd
}

func runDelete(ctx context.Context, s *session) (apply.Report, error) {
	client, objects, err := s.find(ctx)
	if err != nil {
		return apply.Report{}, err
	}
	s.options.Force = len(s.targets.named) > 0 // to name an object overrides its keep mark
	report, err := client.Delete(ctx, objects, s.options)
	if err == nil && len(report.Items) == 0 {
		s.view.Warn("there is no release " + s.options.Release + " in namespace " + s.options.Namespace)
	}
	return report, err
}
