// Package programs fetches the programs that the tests and demos run, at pinned versions.
//
// Each is fetched once, into kubeawait/programs in the user's cache folder: from conda-forge if
// micromamba is on PATH and conda-forge has the version, and otherwise built from its Go module.
// Terraform alone is never built, and needs micromamba.
// Any number of processes may ask at once. An interrupted fetch leaves nothing half-installed.
package programs

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Path returns the absolute path of the named program. If it has to fetch the program first,
// which can take minutes, it says so on standard error.
func Path(ctx context.Context, name string) (string, error) {
	bundles, err := catalog()
	if err != nil {
		return "", err
	}
	var known []string
	for _, b := range bundles {
		if slices.Contains(b.programs(), name) {
			bin, err := b.fetch(ctx)
			if err != nil {
				return "", fmt.Errorf("fetching %s: %w", b.name, err)
			}
			return filepath.Join(bin, name), nil
		}
		known = append(known, b.programs()...)
	}
	return "", fmt.Errorf("unknown program %q: want one of %s", name, strings.Join(known, ", "))
}

// SearchPath returns the value of PATH with the folders of all programs in front.
// It fetches nothing: a program appears there once Path has returned it.
func SearchPath() (string, error) {
	bundles, err := catalog()
	if err != nil {
		return "", err
	}
	var dirs []string
	for _, b := range bundles {
		dir, err := b.dir()
		if err != nil {
			return "", err
		}
		dirs = append(dirs, filepath.Join(dir, "bin"))
	}
	return strings.Join(append(dirs, filepath.SplitList(os.Getenv("PATH"))...), string(filepath.ListSeparator)), nil
}

func (b bundle) programs() []string {
	names := slices.Clone(b.condaOnly)
	for _, m := range b.modules {
		names = append(names, slices.Sorted(maps.Keys(m.programs))...)
	}
	return names
}

func (b bundle) dir() (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "kubeawait", "programs", b.name), err
}

// fetch returns the folder that holds the bundle's programs.
func (b bundle) fetch(ctx context.Context) (string, error) {
	dir, err := b.dir()
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, "bin"), createOnce(ctx, dir, func(draft string) error {
		if err := os.Mkdir(filepath.Join(draft, "bin"), 0o755); err != nil {
			return err
		}
		if b.conda != "" && haveConda() {
			logf("downloading %s from conda-forge. This happens once; it is kept in %s", b.conda, dir)
			return b.download(ctx, draft)
		}
		if len(b.condaOnly) > 0 {
			return errors.New("it comes only from conda-forge, which takes Linux and micromamba on the PATH")
		}
		for _, m := range b.modules {
			logf("building %s %s, which can take minutes. This happens once; it is kept in %s", m.path, m.version, dir)
			if err := m.build(ctx, filepath.Join(draft, "bin")); err != nil {
				return err
			}
		}
		return nil
	})
}

// createOnce lets fill prepare a folder, and renames that to dir, unless dir exists.
func createOnce(ctx context.Context, dir string, fill func(draft string) error) error {
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	held, err := lock(ctx, dir)
	if err != nil {
		return err
	}
	defer held.Close()
	if _, err := os.Stat(dir); err == nil {
		return nil
	}

	draft := dir + ".partial"
	if err := errors.Join(os.RemoveAll(draft), os.Mkdir(draft, 0o755)); err != nil {
		return err
	}
	if err := fill(draft); err != nil {
		return errors.Join(err, os.RemoveAll(draft))
	}
	return os.Rename(draft, dir)
}

// lock takes the lock for dir, which lasts until the returned file is closed or its process dies.
func lock(ctx context.Context, dir string) (*os.File, error) {
	file, err := os.OpenFile(dir+".lock", os.O_CREATE|os.O_RDWR, 0o644)
	if err != nil {
		return nil, err
	}
	for first := true; ; first = false {
		err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if err == nil {
			return file, nil
		}
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return nil, errors.Join(err, file.Close())
		}
		if first {
			logf("waiting for another process that is fetching %s", filepath.Base(dir))
		}
		select {
		case <-ctx.Done():
			return nil, errors.Join(ctx.Err(), file.Close())
		case <-time.After(200 * time.Millisecond):
		}
	}
}

func logf(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "sandbox: "+format+"\n", args...)
}
