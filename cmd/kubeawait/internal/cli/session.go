package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/cmd/kubeawait/internal/view"
)

// session is one run of one verb. Its options come from the flags. The namespace
// and the files without objects are added once they are known.
type session struct {
	verbFlags
	connection *connection
	view       *view.View
	origins    origins
}

// work is what a verb does.
type work func(context.Context, *session) (apply.Report, error)

// runVerb does a verb's work under the deadline, and shows its progress and its outcome.
func runVerb(cmd *cobra.Command, c *connection, flags verbFlags, mode view.Mode, do work) error {
	if err := flags.check(cmd); err != nil {
		return err
	}
	settings, err := parseSettings(flags.settings)
	if err != nil {
		return err
	}
	s := &session{verbFlags: flags, connection: c}
	s.options.Await = slices.Concat(s.options.Await, settings)

	ctx := cmd.Context()
	if timeout := time.Duration(s.timeout); timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
		s.options.Await = append(s.options.Await, await.Defaults(await.Timeout(timeout)))
	}
	if s.options.DryRun {
		mode = view.DryRun
	}
	began, stdout, stderr := c.host.Clock.Now(), newOutputLimit(ctx, c.host.Clock), newOutputLimit(ctx, c.host.Clock)
	defer stdout.release()
	defer stderr.release()
	s.view = view.Open(view.Config{
		Stdout: c.host.Stdout, Stderr: c.host.Stderr, Clock: c.host.Clock, Mode: mode, JSON: s.output == "json", Quiet: s.quiet, Verbose: s.verbose,
		StdoutTimeUp: stdout.timeUp, StderrTimeUp: stderr.timeUp,
	})
	s.options.OnProgress = s.view.Update

	report, err := workUntilDeadline(ctx, c.host.Clock, func() (apply.Report, error) { return s.run(ctx, do) })
	if s.timeout == 0 {
		defer s.limitOutput(stdout, stderr, c.host.Clock.Since(began), err)()
	}
	if err != nil && cmd.Context().Err() != nil {
		err = classified{errors.New("interrupted"), context.Canceled}
		if mode == view.Changes {
			err = classified{errors.New("interrupted; what was written stays in the cluster"), context.Canceled}
		}
	}
	if failure := cmp.Or(err, s.view.Close(report, err)); failure != nil {
		if err == nil && cmd.Context().Err() != nil { // while the results were written
			return exitStatus(exitInterrupted)
		}
		return statusOf(failure)
	}
	return nil
}

// run reads the rules files, and does the work.
func (s *session) run(ctx context.Context, do work) (apply.Report, error) {
	if len(s.rules) > 0 {
		rules, err := readUnlessDone(ctx, fileNames(s.rules...), func() ([]await.Option, error) { return readRules(s.rules) })
		if err != nil {
			return apply.Report{}, err
		}
		s.options.Await = append(s.options.Await, rules...)
	}
	report, err := do(ctx, s)
	return report, s.origins.addLines(report.Items, err, s.options.Namespace)
}

// connect prepares the client and sets the default namespace. It sends no request.
func (s *session) connect(ctx context.Context) (*apply.Client, error) {
	type connected struct {
		client    *apply.Client
		namespace string
	}
	opened, err := readUnlessDone(ctx, "the kubeconfig", func() (connected, error) {
		client, namespace, err := s.connection.open(s.view, s.view.Waits)
		return connected{client, namespace}, err
	})
	s.options.Namespace = opened.namespace
	return opened.client, err
}

// readFiles reads the files of -f, and warns of those without objects.
func (s *session) readFiles(ctx context.Context) (input, error) {
	objects, empty, err := readInput(ctx, s.targets, s.connection.host.Stdin)
	if err == nil && s.options.Prune {
		err = objects.checkEachHasObjects(s.targets.files)
	}
	if err != nil {
		return nil, err
	}
	for _, file := range empty {
		s.view.Warn("no objects in " + file)
	}
	s.options.EmptySources = empty
	return objects, nil
}

// find connects, and returns the objects that the files or the arguments name.
func (s *session) find(ctx context.Context) (*apply.Client, []*unstructured.Unstructured, error) {
	if len(s.targets.files) > 0 {
		return s.fromFiles(ctx, false)
	}
	client, err := s.connect(ctx)
	if err != nil {
		return nil, nil, err
	}
	objects, err := s.targets.lookUp(ctx, client, s.options.Namespace)
	return client, objects, err
}

func (s *session) fromFiles(ctx context.Context, writing bool) (*apply.Client, []*unstructured.Unstructured, error) {
	objects, err := s.readFiles(ctx)
	if err != nil {
		return nil, nil, err
	}
	client, connectErr := s.connect(ctx)
	objects, err = objects.distinct(s.options, writing)
	s.origins = objects.origins()
	return client, objects.manifests(), cmp.Or(err, connectErr) // a fault in the files is reported even with no cluster
}
