package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/internal/settings"
)

// verbFlags is what the command line says to one verb.
type verbFlags struct {
	targets     targets
	timeout     duration
	output      string
	quiet       bool
	verbose     bool
	settings    []string
	rules       []string
	options     apply.Options
	helmRelease string
}

// bind adds the flags that every verb on objects has.
func (f *verbFlags) bind(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVarP(&f.targets.files, "filename", "f", nil, "a manifest `file`, a folder of them, or - for standard input; may be repeated")
	flags.BoolVarP(&f.targets.recursive, "recursive", "R", false, "descend into the folders within a folder")
	f.bindTimeoutAndOutput(cmd, "one deadline for everything, such as 90s or 5m (default: each object's own, 10m)", "object")
	flags.StringArrayVar(&f.settings, "set", nil, "a setting for every object, as `NAME=VALUE`, which wins over annotations; may be repeated (see \"help settings\")")
	flags.StringArrayVar(&f.rules, "rules", nil, "a `file` of rules that say when objects of a kind are ready; may be repeated")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "show no progress; warnings, results and failures remain")
	flags.BoolVar(&f.verbose, "verbose", false, "show progress as a line for each change of each object")
	completeFlag(cmd, "filename", cobra.ShellCompDirectiveFilterFileExt, "yaml", "yml", "json")
	completeFlag(cmd, "rules", cobra.ShellCompDirectiveFilterFileExt, "yaml", "yml", "json")
	_ = cmd.RegisterFlagCompletionFunc("set", completeSetting) // fails only for a flag that does not exist
}

func (f *verbFlags) bindTimeoutAndOutput(cmd *cobra.Command, timeoutHelp, result string) {
	cmd.Flags().Var(&f.timeout, "timeout", timeoutHelp)
	cmd.Flags().StringVarP(&f.output, "output", "o", "text", "the `format` of the results: text, or json for one line per "+result)
	completeFlag(cmd, "output", cobra.ShellCompDirectiveNoFileComp, "text", "json")
}

func (f *verbFlags) bindNoHooks(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.options.NoHooks, "no-hooks", false, "run none of a chart's hooks")
}

func (f *verbFlags) bindDryRun(cmd *cobra.Command) {
	cmd.Flags().VarPF((*dryRun)(&f.options.DryRun), "dry-run", "", "say what would be done, and change nothing").NoOptDefVal = "true"
}

func (f *verbFlags) bindFieldManager(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.options.FieldManager, "field-manager", "", "the `name` of the field manager for server-side apply (default \"kubeawait\")")
}

func (f *verbFlags) bindHelmRelease(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.helmRelease, "helm-release", "", "the objects of the newest revision of the Helm release with this `name`")
}

// changed returns those of the flags that were given.
func changed(cmd *cobra.Command, names ...string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return !cmd.Flags().Changed(name) })
}

// check refuses the values and combinations that no verb takes.
func (f *verbFlags) check(cmd *cobra.Command) error {
	if f.output != "text" && f.output != "json" {
		return fmt.Errorf("-o takes text or json, not %q", f.output)
	}
	if f.quiet && f.verbose {
		return errors.New("--quiet does not go with --verbose")
	}
	// An unset shell variable must not turn into "no release", "any version" or "no files".
	for _, name := range []string{"release", "helm-release", "release-version", "selector"} {
		if flag := cmd.Flags().Lookup(name); flag != nil && flag.Changed && flag.Value.String() == "" {
			return fmt.Errorf("--%s is empty", name)
		}
	}
	if cmd.Flags().Changed("filename") && len(f.targets.files) == 0 {
		return errors.New("-f is empty")
	}
	if f.options.ReleaseVersion != "" && f.options.Release == "" {
		return errors.New("--release-version needs --release")
	}
	return nil
}

// duration is a flag that takes what the timeout setting takes. Zero is unset.
type duration time.Duration

func (d *duration) Type() string { return "duration" }

func (d *duration) String() string {
	if *d == 0 {
		return ""
	}
	return time.Duration(*d).String()
}

func (d *duration) Set(text string) error {
	parsed, err := settings.Duration(strings.TrimSpace(text))
	if err != nil {
		return errors.New("use a duration such as 90s, 5m or 300")
	}
	*d = duration(parsed)
	return nil
}

// dryRun is a boolean flag that also takes kubectl's words.
type dryRun bool

func (d *dryRun) Type() string   { return "bool" }
func (d *dryRun) String() string { return strconv.FormatBool(bool(*d)) }

func (d *dryRun) Set(text string) error {
	switch text {
	case "true", "server":
		*d = true
	case "false", "none":
		*d = false
	default:
		return errors.New("a dry run always asks the server: use --dry-run alone")
	}
	return nil
}
