package sandbox

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/kubeawait/kubeawait/tests/sandbox/internal/child"
	"github.com/kubeawait/kubeawait/tests/sandbox/programs"
)

// waitTimeout bounds each wait for the cluster. It is far more than a quiet machine needs.
const waitTimeout = 5 * time.Minute

// A process is one of the cluster's programs.
type process struct {
	*os.Process
	name, log string
	exited    <-chan error
}

// spawn starts a program that runs until the cluster stops.
func (c *Cluster) spawn(ctx context.Context, name string, args ...string) error {
	p, err := c.startProcess(ctx, name, args)
	if err != nil {
		return err
	}
	c.processes = append(c.processes, p)
	return nil
}

// startProcess starts a program that the caller must kill.
func (c *Cluster) startProcess(ctx context.Context, name string, args []string, env ...string) (*process, error) {
	path, err := programs.Path(ctx, name)
	if err != nil {
		return nil, err
	}
	log, err := os.Create(c.file(name + ".log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()

	cmd := exec.Command(path, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.dir, log, log
	// None of the user's settings, such as ETCD_* or a proxy, may reach the program.
	cmd.Env = append([]string{"HOME=" + c.dir, "KWOK_WORKDIR=" + c.file("kwok")}, env...)
	// Ctrl-C must not reach it either: a client may still be winding down.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	exited, err := child.Start(cmd)
	if err != nil {
		return nil, err
	}
	return &process{Process: cmd.Process, name: name, log: log.Name(), exited: exited}, nil
}

func (p *process) kill() {
	_ = p.Kill() // fails only if it is gone already
	<-p.exited
}

// logTail returns the end of the process's log.
func (p *process) logTail() string {
	log, err := os.ReadFile(p.log)
	if err != nil {
		return err.Error()
	}
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	return strings.Join(lines[max(0, len(lines)-15):], "\n")
}

// until repeats try until it succeeds. It gives up at once if one of the cluster's programs exits.
func (c *Cluster) until(ctx context.Context, what string, try func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, waitTimeout)
	defer cancel()
	for {
		err := try(ctx)
		if err == nil {
			return nil
		}
		for _, p := range c.processes {
			select {
			case <-p.exited:
				return fmt.Errorf("waiting for %s: %s exited:\n%s", what, p.name, p.logTail())
			default:
			}
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("waiting for %s: %w (last: %w)", what, ctx.Err(), err)
		case <-time.After(100 * time.Millisecond):
		}
	}
}
