// Package race runs the programs under test with the race detector.
//
// Pulumi and OpenTofu ignore how a plugin exits, and may hide what it prints. So the programs write
// their reports to files, which are read once the tests have ended.
package race

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Build compiles the main package in the folder source to the absolute path program.
func Build(source, program string, ldflags ...string) error {
	cmd := exec.Command("go", "build", "-C", source, "-race", "-ldflags=-s -w "+strings.Join(ldflags, " "), "-o", program, ".")
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("building %s: %w\n%s", source, err, output)
	}
	return nil
}

// A Log is a folder that receives race reports.
type Log string

// Env returns the environment entry that makes a program report to the log.
// It also spares the program the second that it would sleep before it exits.
func (l Log) Env() string {
	return `GORACE=atexit_sleep_ms=0 log_path="` + filepath.Join(string(l), "race") + `"`
}

// Err returns an error that holds every report, or nil if there is none.
func (l Log) Err() error {
	entries, err := os.ReadDir(string(l))
	for _, entry := range entries {
		report, readErr := os.ReadFile(filepath.Join(string(l), entry.Name()))
		err = errors.Join(err, readErr, fmt.Errorf("a program that the tests started has a data race:\n%s", report))
	}
	return err
}
