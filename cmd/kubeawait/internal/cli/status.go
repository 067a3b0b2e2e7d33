package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/cmd/kubeawait/internal/view"
	"github.com/kubeawait/kubeawait/manifest"
)

func statusCommand(c *connection) *cobra.Command {
	var f verbFlags
	var local bool
	cmd := &cobra.Command{
		Use:   "status (-f FILE|DIR|- | KIND/NAME... | KIND -l SELECTOR | --release NAME | --helm-release NAME)",
		Short: "Say whether objects are ready and up to date, without waiting",
		Long: `Say whether objects are ready and, apart from that, whether they are outdated.

Files are compared with the cluster by a server-side dry run, and a release with
its inventory. The exit status is 0 only if all is ready and up to date.`,
		Example: `  # Does the cluster hold these manifests, and is all of it healthy?
  kubeawait status -f deploy/

  # Is this commit deployed? No manifests are needed
  kubeawait status --release shop --release-version "$(git rev-parse HEAD)"

  # Is all that Helm has deployed healthy?
  kubeawait status --helm-release shop

  # Judge saved objects, with no cluster
  kubeawait status --local -f saved.yaml -o json`,
		ValidArgsFunction: c.completeTarget,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.targets.parse(args); err != nil {
				return err
			}
			files, release := len(f.targets.files) > 0, cmd.Flags().Changed("release")
			switch helm := cmd.Flags().Changed("helm-release"); {
			case helm && (!f.targets.none() || release || local):
				return errors.New("--helm-release goes with no file, object or other release, nor with --local")
			case helm:
				return runVerb(cmd, c, f, view.Status, runHelmStatus)
			case local && (!files || release):
				return errors.New("--local judges the objects saved in -f FILE, and nothing else")
			case local:
				return runVerb(cmd, c, f, view.Status, runLocalStatus)
			case f.targets.none() && !release:
				return errors.New("say what to look at, with -f FILE, KIND/NAME, KIND -l SELECTOR, --release NAME or --helm-release NAME")
			case release && len(args) > 0:
				return errors.New("--release goes alone or with -f FILE")
			}
			f.options.HealthOnly = len(args) > 0
			return runVerb(cmd, c, f, view.Status, runStatus)
		},
	}
	f.bind(cmd)
	f.bindFieldManager(cmd)
	f.targets.bindSelector(cmd)
	f.bindHelmRelease(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.options.Release, "release", "", "check the objects of the release with this `name`")
	flags.StringVar(&f.options.ReleaseVersion, "release-version", "", "call the release outdated unless it was applied with this `version`")
	flags.BoolVar(&local, "local", false, "judge the status saved in the files, with no cluster")
	return cmd
}

func runStatus(ctx context.Context, s *session) (apply.Report, error) {
	client, objects, err := s.find(ctx)
	if err != nil {
		return apply.Report{}, err
	}
	if len(objects) == 0 && s.options.HealthOnly {
		return apply.Report{}, errors.New("nothing matches " + s.targets.describe())
	}
	return client.Status(ctx, objects, s.options)
}

func runHelmStatus(ctx context.Context, s *session) (apply.Report, error) {
	client, err := s.connect(ctx)
	if err != nil {
		return apply.Report{}, err
	}
	return client.StatusHelm(ctx, s.helmRelease, s.options)
}

func runLocalStatus(ctx context.Context, s *session) (apply.Report, error) {
	objects, err := s.readFiles(ctx)
	if err != nil {
		return apply.Report{}, err
	}
	s.options.Await = append(s.options.Await, await.RedactSecrets(objects.manifests()...))
	items := make([]apply.Item, len(objects))
	var first error
	for i, object := range objects {
		if ctx.Err() != nil {
			return apply.Report{}, ctx.Err()
		}
		result, err := await.Judge(object.Unstructured, s.options.Await...)
		if err != nil {
			return apply.Report{}, badInput(atLineOf(object, err))
		}
		ref := await.RefOf(object.Unstructured)
		ref.Name = cmp.Or(ref.Name, object.GetGenerateName())
		result.Object, objects[i] = nil, manifest.Object{} // so that its memory can be freed
		items[i] = apply.Item{Index: i, Ref: ref, Result: result, Done: true, Err: result.Err()}
		first = cmp.Or(first, result.Err())
	}
	return apply.Report{Items: items}, first
}
