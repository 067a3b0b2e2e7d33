package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
)

// burst is the default of pulumi-kubernetes, beside its 50 requests a second.
const burst = 120

type options struct {
	sizes                 []int // ascending
	waiters               []waiter
	repeats, largeRepeats int
	replicas              int
	qps                   int
	timeout               time.Duration
	profile               string
}

// parseOptions also prints its error to messages.
func parseOptions(arguments []string, messages io.Writer) (options, error) {
	var o options
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.SetOutput(messages)
	sizes := flags.String("sizes", "1,100,1000", "`numbers` of Deployments")
	names := flags.String("waiters", "kubeawait,pulumi,kstatus,floor", "`names` from "+waiterNames())
	flags.IntVar(&o.repeats, "repeats", 11, fmt.Sprintf("runs at each size below %d; the table has the medians", large))
	flags.IntVar(&o.largeRepeats, "large-repeats", 1, "runs at each larger size, each on a new cluster")
	flags.IntVar(&o.replicas, "replicas", 2, "pods in each Deployment")
	flags.IntVar(&o.qps, "qps", 0, fmt.Sprintf("limit every waiter's clients to so many requests a second, in bursts of %d (default none)", burst))
	flags.DurationVar(&o.timeout, "timeout", 10*time.Minute, "limit on one run")
	flags.StringVar(&o.profile, "profile", "", "write CPU, peak heap and allocation profiles of kubeawait's last run at each size into this `folder`")
	if err := flags.Parse(arguments); err != nil {
		return o, err
	}
	err := errors.Join(o.setSizes(*sizes), o.setWaiters(*names))
	if min(o.repeats, o.largeRepeats, o.replicas) < 1 || o.timeout <= 0 || o.qps < 0 {
		err = errors.Join(err, errors.New("-repeats, -large-repeats, -replicas and -timeout must be positive, and -qps not negative"))
	}
	if flags.NArg() > 0 {
		err = errors.Join(err, fmt.Errorf("unexpected argument %q", flags.Arg(0)))
	}
	if err != nil {
		fmt.Fprintln(messages, err)
	}
	return o, err
}

func (o *options) setSizes(list string) error {
	for word := range strings.SplitSeq(list, ",") {
		size, err := strconv.Atoi(strings.TrimSpace(word))
		if err != nil || size < 1 {
			return fmt.Errorf("-sizes: %q is not a positive number; an example is 1,100", word)
		}
		o.sizes = append(o.sizes, size)
	}
	slices.Sort(o.sizes)
	o.sizes = slices.Compact(o.sizes)
	return nil
}

func (o *options) setWaiters(list string) error {
	for name := range strings.SplitSeq(list, ",") {
		i := slices.IndexFunc(waiters, func(w waiter) bool { return w.name == strings.TrimSpace(name) })
		if i < 0 {
			return fmt.Errorf("-waiters: %q is none of %s", name, waiterNames())
		}
		if !slices.Contains(o.waiters, waiters[i]) {
			o.waiters = append(o.waiters, waiters[i])
		}
	}
	if o.profile != "" && !slices.ContainsFunc(o.waiters, func(w waiter) bool { return w.ours }) {
		return errors.New("-profile needs kubeawait or kubeawait-apply among -waiters")
	}
	return nil
}

func (o options) repeatsAt(size int) int {
	if size >= large {
		return o.largeRepeats
	}
	return o.repeats
}

// conditions says what a reader of the table must know of the options.
func (o options) conditions() string {
	limit := "none"
	if o.qps > 0 {
		limit = fmt.Sprintf("%d requests a second", o.qps)
	}
	text := fmt.Sprintf("Pods per Deployment: %d. Client rate limit: %s. Each figure is the median of its runs.", o.replicas, limit)
	if o.profile != "" {
		text += " Profiling was on, and added to kubeawait's figures."
	}
	return text
}
