// Command bench measures kubeawait beside the await package of pulumi-kubernetes, kstatus and
// bare client-go watches, on the sandbox, and prints a Markdown table.
//
// Each waiter is a child process that creates Deployments and awaits them all at
// once, while this process watches for their final status. Run it from its own
// folder; -h lists the flags. The waiters are a module of their own, because
// pulumi-kubernetes does not build with the sandbox's client-go.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/kubeawait/kubeawait/tests/sandbox"
)

// large is the size from which a run has a cluster to itself, because what it
// leaves behind would slow down the next.
const large = 50

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	options, err := parseOptions(os.Args[1:], os.Stderr)
	if errors.Is(err, flag.ErrHelp) {
		return
	} else if err != nil {
		os.Exit(2)
	}
	if err := bench(options); err != nil {
		log.Fatal(err)
	}
}

// bench prints the table even after an error, with the runs that succeeded.
func bench(options options) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	bin, err := os.MkdirTemp("", "kubeawait-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(bin)
	for _, w := range options.waiters {
		if err := w.build(ctx, bin); err != nil {
			return err
		}
	}
	b := benchmark{options: options, bin: bin}
	err = b.measureAll(ctx)
	if len(b.table) > 0 {
		fmt.Printf("%s\nKubernetes %s, %s, %s/%s, %d CPUs. %s\n", b.table, b.kubernetes,
			runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), options.conditions())
	}
	return errors.Join(err, b.stopCluster())
}

type benchmark struct {
	options
	bin        string
	cluster    *sandbox.Cluster // nil if none is running
	kubernetes string
	table      table
}

// measureAll lets the waiters take turns, so that a change in the machine's load
// falls on them all. A run that fails is an error, but does not stop the others.
func (b *benchmark) measureAll(ctx context.Context) (failures error) {
	for _, size := range b.sizes {
		for turn := range b.repeatsAt(size) {
			for _, w := range b.waiters {
				if err := b.readyCluster(ctx, size); err != nil {
					return errors.Join(failures, err)
				}
				name := fmt.Sprintf("%s, size %d, run %d", w.name, size, turn+1)
				result, err := b.measure(ctx, w, size)
				if ctx.Err() != nil {
					return errors.Join(failures, context.Cause(ctx))
				}
				if err != nil {
					log.Printf("%s: failed", name)
					failures = errors.Join(failures, fmt.Errorf("%s: %w", name, err))
					continue
				}
				log.Printf("%s: lag %.1f ms, CPU %.2f s", name, milliseconds(result.lastLag), result.cpu.Seconds())
				b.table.add(size, w.name, result)
			}
		}
	}
	return failures
}

// readyCluster starts a cluster if need be. It relies on ascending sizes.
func (b *benchmark) readyCluster(ctx context.Context, size int) (err error) {
	if b.cluster != nil && size < large {
		return nil
	}
	if err := b.stopCluster(); err != nil {
		return err
	}
	b.cluster, err = sandbox.Start(ctx)
	if err != nil {
		return err
	}
	version, err := b.cluster.Client.Discovery().ServerVersion()
	if err != nil {
		return err
	}
	b.kubernetes = version.GitVersion
	return nil
}

func (b *benchmark) stopCluster() error {
	if b.cluster == nil {
		return nil
	}
	return b.cluster.Stop()
}
