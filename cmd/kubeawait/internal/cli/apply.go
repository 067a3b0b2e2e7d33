package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/cmd/kubeawait/internal/view"
)

func applyCommand(c *connection) *cobra.Command {
	var f verbFlags
	cmd := &cobra.Command{
		Use:   "apply -f FILE|DIR|-",
		Short: "Apply manifests, and wait until every object is ready",
		Long: `Apply manifests by server-side apply, and wait until every object is ready.

All input is checked before the first write. The first failure stops the other
waits; nothing is rolled back.`,
		Example: `  # Apply a folder, with five minutes for all of it
  kubeawait apply -f deploy/ --timeout 5m

  # Deploy a chart as a release, and delete what it no longer holds
  helm template shop ./chart | kubeawait apply -f - --release shop --prune

  # See what that would change
  helm template shop ./chart | kubeawait apply -f - --release shop --prune --dry-run`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) > 0:
				return fmt.Errorf("to apply a file, write -f %s", args[0])
			case len(f.targets.files) == 0:
				return errors.New("say what to apply, with -f FILE")
			case f.options.Prune && f.options.Release == "":
				return errors.New("--prune needs --release, whose inventory says what may be deleted")
			case f.options.TakeOwnership && f.options.Release == "":
				return errors.New("--take-ownership needs --release, which is to own the objects")
			}
			return runVerb(cmd, c, f, view.Changes, runApply)
		},
	}
	f.bind(cmd)
	f.bindDryRun(cmd)
	f.bindFieldManager(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.options.Release, "release", "", "record the objects in the inventory of the release with this `name`")
	flags.StringVar(&f.options.ReleaseVersion, "release-version", "", "record this `version`, such as a commit, with the release")
	flags.BoolVar(&f.options.Prune, "prune", false, "after success, delete the release's objects that the manifests no longer hold")
	flags.BoolVar(&f.options.TakeOwnership, "take-ownership", false, "let the release delete, later on, objects that existed before it wrote to them")
	flags.BoolVar(&f.options.Force, "force-conflicts", false, "take over fields that another manager owns")
	return cmd
}

func runApply(ctx context.Context, s *session) (apply.Report, error) {
	client, manifests, err := s.fromFiles(ctx, true)
	if err != nil {
		return apply.Report{}, err
	}
	return client.Apply(ctx, manifests, s.options)
}
