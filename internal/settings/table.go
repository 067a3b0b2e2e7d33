package settings

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kubeawait/kubeawait/internal/condition"
)

const (
	// DefaultTimeout holds for a wait that is given none.
	DefaultTimeout = 10 * time.Minute
	// MaxOvertime is how long a wait may go on after a pause past its timeout. It allows for a new connection and a ready delay.
	MaxOvertime = 12 * time.Second

	defaultLogLines = 20
)

// Definition describes one setting, in plain text.
type Definition struct {
	// Name is the annotation's key without its prefix.
	Name, Values, Default, Help string
	// Wait is set if the setting affects a wait.
	Wait bool
}

// Definitions lists every setting, in the order of the manual.
func Definitions() []Definition {
	definitions := make([]Definition, len(table))
	for i, s := range table {
		definitions[i] = Definition{Name: s.Name, Values: plain(s.Values), Default: plain(s.Default), Help: plain(s.Help), Wait: s.Wait}
	}
	return definitions
}

// plain drops the marks around code, which only the manual shows.
func plain(markdown string) string { return strings.ReplaceAll(markdown, "`", "") }

// parser stores a value, which is trimmed and not empty.
type parser func(v *Values, text string) error

type setting struct {
	// Definition is in Markdown.
	Definition
	example string
	parse   parser
	// isRule marks the settings that together are the user's rule. One of them
	// hides them all at lower layers.
	isRule bool
	// onInstances says that a CRD may give the setting for all its objects.
	onInstances bool
}

func wait(name, values, byDefault, help string) Definition {
	return Definition{Name: name, Values: values, Default: byDefault, Help: help, Wait: true}
}

var table = []setting{
	{
		Definition: wait("skip", "`true`, `false`, or a list of `create`, `update`, `delete`", "`false`", "Do not wait after these operations."),
		example:    "create,update", parse: parseSkip,
	},
	{
		Definition: wait("timeout", "a duration", "`10m`", "How long to wait."),
		example:    "5m", parse: parseTimeout, onInstances: true,
	},
	{
		Definition: wait("stall-timeout", "a duration, or `off`", "`off`", "Fail when nothing has progressed for this long."),
		example:    "2m", parse: parseStallTimeout,
	},
	{
		Definition: wait("wait-for", "`condition=Type[=Status]`, `jsonpath={.path}[=value]`, or a JSON array of them", "", "Replace the built-in rule: ready when all of these hold."),
		example:    "condition=Ready or jsonpath={.status.phase}=Running", parse: parseWaitFor, isRule: true,
	},
	{
		Definition: wait("ready-when", "a CEL expression", "", "Replace the built-in rule: ready when this is true."),
		example:    "status.phase == 'Running'", isRule: true, onInstances: true,
		parse: func(v *Values, text string) (err error) { v.ReadyWhen, err = condition.ParseCEL(text); return err },
	},
	{
		Definition: wait("fail-when", "a CEL expression", "", "Fail as soon as this is true."),
		example:    "status.phase == 'Failed'", onInstances: true,
		parse: func(v *Values, text string) (err error) { v.FailWhen, err = condition.ParseCEL(text); return err },
	},
	{
		Definition: wait("rollout", "`full`, or a percentage", "`full`", "The share of a workload's pods that must be updated and available, rounded up."),
		example:    "80%", parse: parseRollout,
	},
	{
		Definition: wait("stable-for", "a duration", "`5s` for new pods without a readiness probe, and up to `1m` if they have a liveness probe", "How long pods must stay ready; `0` turns the delay off."),
		example:    "30s", parse: parseStableFor,
	},
	{
		Definition: wait("old-pods", "`terminating` or `gone`", "`terminating`", "Whether the pods of earlier revisions may still be terminating, or must be gone."),
		example:    "gone", parse: either("terminating", "gone", func(v *Values, gone bool) { v.Rule.OldPodsGone = gone }),
	},
	{
		Definition: wait("suspended", "`pass` or `wait`", "`pass`", "Whether a paused or suspended object passes, or must be resumed and ready."),
		example:    "wait", parse: either("pass", "wait", func(v *Values, wait bool) { v.Rule.WaitSuspended = wait }),
	},
	{
		Definition: wait("superseded", "`fail` or `follow`", "`fail`", "Whether someone else's change to what a workload runs fails the wait, or is awaited instead."),
		example:    "follow", parse: either("fail", "follow", func(v *Values, follow bool) { v.Rule.FollowWrites = follow }),
	},
	{
		Definition: wait("pod", "`ready` or `succeeded`", "`ready`", "Whether a Pod must be ready, or must run to its end and succeed."),
		example:    "succeeded", parse: either("ready", "succeeded", func(v *Values, succeeded bool) { v.Rule.PodSucceeded = succeeded }),
	},
	{
		Definition: wait("fail-fast", "`true`, `false`, or a duration", "`true`", "Whether lasting pod trouble, or an operator's report of failure, fails the wait early. A duration says how long it must last, even while other workloads are starting."),
		example:    "2m", parse: parseFailFast,
	},
	{
		Definition: wait("endpoints", "`true`, `false` or `if-any`", "`false`", "Whether a Service needs a ready endpoint; with `if-any`, only if pods match its selector."),
		example:    "true", parse: parseEndpoints,
	},
	{
		Definition: wait("address", "`true` or `false`", "`true`", "Whether an Ingress or a load balancer needs an address."),
		example:    "false", parse: boolean(func(v *Values, needed bool) { v.Rule.NoAddress = !needed }),
	},
	{
		Definition: wait("unconfirmed", "`pass` or `wait`", "`pass`", "Whether an object that no controller has confirmed passes."),
		example:    "wait", parse: either("pass", "wait", func(v *Values, wait bool) { v.OnlyConfirmed = wait }),
	},
	{
		Definition: wait("logs", "a number from 0 to "+strconv.Itoa(maxLogLines), strconv.Itoa(defaultLogLines), "How many lines of a container's log a failure shows."),
		example:    "50", parse: parseLogs,
	},
	{
		Definition: Definition{Name: "keep", Values: "`true` or `false`", Help: "If `true`, a prune, `delete --release` and `delete -f` leave the object. If `false`, other tools' keep marks do not count, and a prune may delete even a Namespace, CRD or PVC."},
		example:    "true", parse: boolean(func(v *Values, keep bool) { v.Keep = &keep }),
	},
	{
		Definition: Definition{Name: "wave", Values: "an integer", Default: "`0`", Help: "Write the object once all of the earlier waves are ready."},
		example:    "-1", parse: parseWave,
	},
	{
		Definition: Definition{Name: "replace", Values: "`if-needed` or `always`", Help: "Delete the object and create it anew: if a field cannot change in place, or at every apply."},
		example:    "if-needed", parse: either("if-needed", "always", func(v *Values, always bool) {
			v.Replace = ReplaceIfNeeded
			if always {
				v.Replace = ReplaceAlways
			}
		}),
	},
}

var instanceTable = slices.DeleteFunc(slices.Clone(table), func(s setting) bool { return !s.onInstances })
