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

All input is checked before the first write. Waves, declared dependencies and a
chart's hooks set the order. The first failure stops the other waits; nothing is
rolled back.`,
		Example: `  # Apply a folder, with five minutes for all of it
  kubeawait apply -f deploy/ --timeout 5m

  # Deploy a chart as a release, and delete what it no longer holds
  helm template shop ./chart | kubeawait apply -f - --release shop --prune

  # See what that would change
  helm template shop ./chart | kubeawait diff -f - --release shop --prune`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.checkApply(cmd, args); err != nil {
				return err
			}
			return runVerb(cmd, c, f, view.Changes, runApply)
		},
	}
	f.bindApply(cmd)
	f.bindDryRun(cmd)
	cmd.Flags().BoolVar(&f.options.NoCheck, "no-check", false, "skip the server-side dry run that comes before the first write")
	return cmd
}

// bindApply adds the flags that apply and diff share.
func (f *verbFlags) bindApply(cmd *cobra.Command) {
	f.bind(cmd)
	f.bindFieldManager(cmd)
	f.bindNoHooks(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.options.Release, "release", "", "record the objects in the inventory of the release with this `name`")
	flags.StringVar(&f.options.ReleaseVersion, "release-version", "", "record this `version`, such as a commit, with the release")
	flags.BoolVar(&f.options.Prune, "prune", false, "after success, delete the release's objects that the manifests no longer hold")
	flags.BoolVar(&f.options.TakeOwnership, "take-ownership", false,
		"take over objects that kubectl, Helm or another tool installed: all their fields, and the right to prune them")
	flags.BoolVar(&f.options.Force, "force-conflicts", false, "take over the fields that conflict with another field manager")
	flags.BoolVar(&f.options.CreateNamespace, "create-namespace", false, "create the namespace of -n if it does not exist")
}

func (f *verbFlags) checkApply(cmd *cobra.Command, args []string) error {
	switch {
	case len(args) > 0:
		return fmt.Errorf("to %s a file, write -f %s", cmd.Name(), args[0])
	case len(f.targets.files) == 0:
		return fmt.Errorf("say what to %s, with -f FILE", cmd.Name())
	case f.options.Prune && f.options.Release == "":
		return errors.New("--prune needs --release, whose inventory says what may be deleted")
	}
	return nil
}

func runApply(ctx context.Context, s *session) (apply.Report, error) {
	client, manifests, err := s.fromFiles(ctx, true)
	if err != nil {
		return apply.Report{}, err
	}
	return client.Apply(ctx, manifests, s.options)
}
