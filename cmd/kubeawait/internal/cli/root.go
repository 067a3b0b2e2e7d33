// Package cli is the command line: it turns arguments into calls of packages
// manifest, apply and await, and their outcome into an exit status.
package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/cmd/kubeawait/internal/view"
)

// Host is what the process gives the command.
type Host struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Clock times what is shown.
	Clock   clock.Clock
	Version string
	// ServiceAccount is the folder in which a pod has its token, ca.crt and namespace.
	ServiceAccount string
}

// Run runs a command line, whose first word is the program's name, and returns the
// exit status. Cancelling ctx is an interruption.
func Run(ctx context.Context, args []string, host Host) int {
	root := newRoot(host)
	root.SetArgs(asPlugin(root, args[0], args[1:]))
	cmd, err := root.ExecuteContextC(ctx)
	if status, reported := err.(exitStatus); reported || err == nil { //nolint:errorlint // never wrapped
		return int(status)
	}
	patience, cancel := clock.WithTimeout(ctx, host.Clock, readerGrace) // the flags may not have given a deadline
	defer cancel()
	_ = view.Print(host.Stderr, fmt.Sprintf("%s (see %s --help)\n", view.Explain(err), cmd.CommandPath()), host.Clock, patience.Done())
	return exitUsage
}

func newRoot(host Host) *cobra.Command {
	root := &cobra.Command{
		Use:   "kubeawait",
		Short: "Wait until Kubernetes has made a change true, or learn why not",
		Long: `Wait until Kubernetes has made a change true, or learn why not.

Exit status: 0 success; 1 failed, refused, outdated or not ready; 2 bad usage or
input; 3 timed out; 4 cluster unreachable or forbidden; 130 interrupted.
For diff, 1 is a change, and a refusal is 2.`,
		Example: `  kubeawait apply -f app.yaml --timeout 5m
  kubeawait diff -f app.yaml
  kubeawait wait deploy/web
  kubeawait status --release shop
  kubeawait delete -f app.yaml`,
		Version:       cmp.Or(host.Version, "(devel)"),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(host.Stdin)
	root.SetOut(host.Stdout)
	root.SetErr(host.Stderr)
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), "Global Flags:", "Connection flags, as in kubectl:", 1))
	root.Flags().Bool("version", false, "print the version") // without cobra's -v, which is verbosity to kubectl

	c := &connection{host: host}
	c.bind(root)
	root.AddCommand(applyCommand(c), diffCommand(c), waitCommand(c), statusCommand(c), deleteCommand(c), listCommand(c), settingsTopic())
	return root
}

// asPlugin adapts to the names under which kubectl runs a plugin and its completion.
// There "kubectl await deploy/web" is short for "kubectl await wait deploy/web".
func asPlugin(root *cobra.Command, program string, args []string) []string {
	name := strings.TrimSuffix(filepath.Base(program), ".exe")
	if name != "kubectl-await" && name != "kubectl_complete-await" {
		return args
	}
	root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl await"}
	for _, cmd := range append(root.Commands(), root) {
		cmd.Example = strings.ReplaceAll(cmd.Example, "kubeawait ", "kubectl await ")
	}
	if name == "kubectl_complete-await" {
		return append([]string{cobra.ShellCompRequestCmd}, args...)
	}
	own := []string{"help", "completion", "-h", "--help", "--version", cobra.ShellCompRequestCmd, cobra.ShellCompNoDescRequestCmd}
	if found, _, _ := root.Find(args); found != root || len(args) == 0 || slices.Contains(own, args[0]) {
		return args
	}
	return append([]string{"wait"}, args...)
}
