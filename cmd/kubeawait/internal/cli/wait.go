package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/cmd/kubeawait/internal/view"
)

func waitCommand(c *connection) *cobra.Command {
	var f verbFlags
	var goals []string
	cmd := &cobra.Command{
		Use:   "wait (-f FILE|DIR|- | KIND/NAME... | KIND -l SELECTOR | --release NAME | --helm-release NAME)",
		Short: "Wait until objects exist and are ready",
		Long: `Wait until objects exist and are ready, or meet the conditions of --for.

A status that describes an earlier spec counts neither as success nor as failure.
A selector is waited for until it matches something, and all that it matches is ready.`,
		Example: `  # Wait for a rollout that something else started
  kubeawait wait deploy/web --timeout 5m

  # Wait for all that Helm has deployed, or that has a label
  kubeawait wait --helm-release shop
  kubeawait wait all -l app=web

  # Wait for conditions, written as for kubectl wait
  kubeawait wait pods -l app=web --for=condition=Ready
  kubeawait wait pvc/data --for='jsonpath={.status.phase}=Bound'

  # Wait until a controller has made a Secret, or a namespace is gone
  kubeawait wait secret/web-tls --for=create
  kubeawait wait ns/preview --for=delete`,
		ValidArgsFunction: c.completeTarget,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.targets.parse(args); err != nil {
				return err
			}
			switch releases := changed(cmd, "release", "helm-release"); {
			case f.targets.none() && len(releases) == 0:
				return errors.New("say what to wait for, with -f FILE, KIND/NAME, KIND -l SELECTOR, --release NAME or --helm-release NAME")
			case len(releases) > 1, len(releases) == 1 && !f.targets.none():
				return fmt.Errorf("--%s goes with no file, object or other release", releases[0])
			}
			if err := addGoals(&f.options, goals); err != nil {
				return err
			}
			return runVerb(cmd, c, f, view.Waits, runWait)
		},
	}
	f.bind(cmd)
	f.targets.bindSelector(cmd)
	f.bindHelmRelease(cmd)
	cmd.Flags().StringVar(&f.options.Release, "release", "", "the objects that the last apply of the release with this `name` listed")
	cmd.Flags().StringArrayVar(&goals, "for", nil, "the `goal`: condition=TYPE[=STATUS], jsonpath={PATH}[=VALUE], create or delete; if repeated, all must hold")
	completeFlag(cmd, "for", cobra.ShellCompDirectiveNoFileComp|cobra.ShellCompDirectiveNoSpace, "condition=", "jsonpath=", "create", "delete")
	return cmd
}

// addGoals turns the values of --for into options.
func addGoals(options *apply.Options, goals []string) error {
	var conditions []string
	for _, goal := range goals {
		switch strings.ToLower(strings.TrimSpace(goal)) {
		case "":
			return errors.New("--for is empty")
		case "create":
			options.Until = apply.UntilExists
		case "delete":
			if len(goals) > 1 {
				return errors.New("--for=delete goes with no other --for")
			}
			options.Until = apply.UntilGone
		default:
			if err := checkOptions("--for", await.Set("wait-for", goal)); err != nil {
				return err
			}
			conditions = append(conditions, goal)
		}
	}
	if len(conditions) == 0 {
		return nil
	}
	options.Until = apply.UntilReady // which begins by waiting for creation
	options.Await = append(options.Await, await.WaitFor(conditions...))
	return nil
}

func runWait(ctx context.Context, s *session) (apply.Report, error) {
	if len(s.targets.files)+len(s.targets.named) == 0 {
		return findAndWait(ctx, s)
	}
	client, objects, err := s.find(ctx)
	if err != nil {
		return apply.Report{}, err
	}
	return client.Wait(ctx, objects, s.options)
}

// findAndWait is for objects that are not known from the start: those of a release or a selector.
func findAndWait(ctx context.Context, s *session) (apply.Report, error) {
	client, err := s.connect(ctx)
	if err != nil {
		return apply.Report{}, err
	}
	kinds, err := client.ResolveKinds(ctx, s.targets.kinds...)
	if err != nil {
		return apply.Report{}, err
	}
	if timeout := timeoutIn(s.settings); timeout > 0 { // it must bound the wait for a match, or for a release's writes, too
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	switch {
	case s.helmRelease != "":
		return client.WaitHelm(ctx, s.helmRelease, s.options)
	case s.options.Release != "":
		s.view.Note("looking for the objects of the release " + s.options.Release)
		return client.Wait(ctx, nil, s.options)
	}
	s.view.Note("looking for " + s.targets.describe())
	return client.WaitSelected(ctx, kinds, s.targets.selection(s.options.Namespace), s.options)
}
