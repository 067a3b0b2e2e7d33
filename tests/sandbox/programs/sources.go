package programs

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/kubeawait/kubeawait/tests/sandbox/internal/child"
)

// download installs the conda package in dir/conda and links its programs, and no others, from dir/bin.
func (b bundle) download(ctx context.Context, dir string) error {
	_, err := run(ctx, dir, "micromamba", "create", "--yes", "--quiet", "--prefix", filepath.Join(dir, "conda"),
		"--override-channels", "--channel", "conda-forge", b.conda)
	if err != nil {
		return err
	}
	for _, name := range b.programs() {
		link := filepath.Join(dir, "bin", name)
		if err := os.Symlink(filepath.Join("..", "conda", "bin", name), link); err != nil {
			return err
		}
		if _, err := os.Stat(link); err != nil {
			return fmt.Errorf("the package lacks %s: %w", name, err)
		}
	}
	return nil
}

// build compiles the module's programs into bin. It works in a scratch module, because
// `go install` refuses a module that has replace directives.
func (m module) build(ctx context.Context, bin string) error {
	scratch, err := os.MkdirTemp("", "kubeawait-build-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	commands := [][]string{{"mod", "init", "scratch"}}
	if m.replaces {
		flags, err := m.replaceFlags(ctx, scratch)
		if err != nil {
			return err
		}
		commands = append(commands, append([]string{"mod", "edit"}, flags...))
	}
	ldflags := "-ldflags=-s -w"
	for name, value := range m.variables {
		ldflags += " -X " + name + "=" + value
	}
	get := []string{"get", "-tool"}
	var builds [][]string
	for name, dir := range m.programs {
		build := []string{"build", "-tags=" + m.tags, ldflags, "-o", filepath.Join(bin, name)}
		if m.main == "" {
			pkg := path.Join(m.path, dir)
			get, build = append(get, pkg+"@"+m.version), append(build, pkg)
		} else {
			if err := os.WriteFile(filepath.Join(scratch, "main.go"), []byte(m.main), 0o600); err != nil {
				return err
			}
			// With -mod=mod, the build adds what our source imports, at the versions that the module requires.
			get, build = []string{"mod", "edit", "-require=" + m.path + "@" + m.version}, append(build, "-mod=mod", "main.go")
		}
		builds = append(builds, build)
	}
	for _, args := range append(append(commands, get), builds...) {
		if _, err := run(ctx, scratch, "go", args...); err != nil {
			return err
		}
	}
	if m.crds != "" {
		return m.copyCRDs(ctx, scratch, bin)
	}
	return nil
}

// replaceFlags returns the module's own replace directives, as flags of `go mod edit`.
func (m module) replaceFlags(ctx context.Context, dir string) ([]string, error) {
	var download struct{ GoMod string }
	if err := goJSON(ctx, dir, &download, "mod", "download", "-json", m.path+"@"+m.version); err != nil {
		return nil, err
	}
	var file struct {
		Replace []struct {
			Old, New struct{ Path, Version string }
		}
	}
	if err := goJSON(ctx, dir, &file, "mod", "edit", "-json", download.GoMod); err != nil {
		return nil, err
	}
	var flags []string
	for _, r := range file.Replace {
		if r.New.Version == "" {
			r.New.Path, r.New.Version = r.Old.Path, m.siblings
		}
		flags = append(flags, fmt.Sprintf("-replace=%s=%s@%s", r.Old.Path, r.New.Path, r.New.Version))
	}
	return flags, nil
}

func goJSON(ctx context.Context, dir string, into any, args ...string) error {
	out, err := run(ctx, dir, "go", args...)
	if err != nil {
		return err
	}
	return json.Unmarshal(out, into)
}

// run returns a command's standard output, or an error that holds all that it printed.
func run(ctx context.Context, dir, name string, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	cmd.Env = append(cmd.Environ(), "GOWORK=off", "GOOS=", "GOARCH=") // the programs run here
	if err := child.Run(cmd); err != nil {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, fmt.Errorf("%s %s: %w\n%s%s", name, strings.Join(args, " "), err, &stdout, &stderr)
	}
	return stdout.Bytes(), nil
}
