package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/kubeawait/kubeawait/bench/waiters/child"
)

// A waiter is a program in waiters/ that answers a child.Job.
type waiter struct {
	name string
	ours bool
}

var waiters = []waiter{
	{name: "kubeawait", ours: true},
	{name: "kubeawait-apply", ours: true},
	{name: "pulumi"},
	{name: "kstatus"},
	{name: "floor"},
}

func waiterNames() string {
	var names []string
	for _, w := range waiters {
		names = append(names, w.name)
	}
	return strings.Join(names, ", ")
}

func (w waiter) build(ctx context.Context, bin string) error {
	dir := filepath.Join("waiters", w.name)
	if _, err := os.Stat(dir); err != nil {
		return fmt.Errorf("run the benchmark from the folder bench: %w", err)
	}
	log.Printf("building %s", w.name)
	build := exec.CommandContext(ctx, "go", "build", "-ldflags=-s -w", "-o", filepath.Join(bin, w.name))
	build.Dir, build.Stderr = dir, os.Stderr
	if err := build.Run(); err != nil {
		return fmt.Errorf("building %s: %w", w.name, err)
	}
	return nil
}

// An outcome is what a waiter said, and what its process cost from start to exit.
type outcome struct {
	child.Report
	cpu, wall time.Duration
}

func (w waiter) run(ctx context.Context, bin string, env []string, job child.Job) (outcome, error) {
	input, err := json.Marshal(job)
	if err != nil {
		return outcome{}, err
	}
	var output, messages bytes.Buffer
	cmd := exec.CommandContext(ctx, filepath.Join(bin, w.name))
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = env, bytes.NewReader(input), &output, &messages
	began := time.Now()
	if err := cmd.Run(); err != nil {
		return outcome{}, fmt.Errorf("%w\n%.2000s", err, strings.TrimSpace(messages.String()))
	}
	o := outcome{wall: time.Since(began), cpu: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}
	if err := json.Unmarshal(output.Bytes(), &o.Report); err != nil {
		return outcome{}, fmt.Errorf("reading the waiter's report: %w", err)
	}
	return o, nil
}
