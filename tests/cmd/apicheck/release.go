package main

import (
	"bytes"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/gcexportdata"
)

// A release's API is the folder api/RELEASE, with each package's export data in a file such as
// await.awaittest.export. The apidiff command would store the paths of this machine in them.
const suffix = ".export"

// freeze records a new release. It never overwrites one.
func freeze(root, release string, current api) error {
	folder := filepath.Join(root, "api", release)
	if err := os.Mkdir(folder, 0o755); err != nil {
		return err
	}
	for dir, pkg := range current {
		var data bytes.Buffer
		if err := gcexportdata.Write(&data, token.NewFileSet(), pkg); err != nil { // an empty set: no positions
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, strings.ReplaceAll(dir, "/", ".")+suffix), data.Bytes(), 0o644); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(folder, breaksFile), []byte(breaksHeader), 0o644)
}

// checkReleases fails unless the breaks of every release are exactly those that are listed for it.
func checkReleases(root string, current api) error {
	entries, err := os.ReadDir(filepath.Join(root, "api"))
	if err != nil {
		return err
	}
	var results []error
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		found, err := breaksSince(filepath.Join(root, "api", entry.Name()), current)
		if err != nil {
			return err
		}
		results = append(results, checkBreaks(root, entry.Name(), found))
	}
	if len(results) == 0 {
		return errors.New("api/ holds no release")
	}
	return errors.Join(results...)
}

// breaksSince returns a line for each incompatible change since the release in the folder.
func breaksSince(folder string, current api) ([]string, error) {
	files, err := filepath.Glob(filepath.Join(folder, "*"+suffix))
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s holds no package", folder)
	}
	var breaks []string
	for _, file := range files {
		dir := strings.ReplaceAll(strings.TrimSuffix(filepath.Base(file), suffix), ".", "/")
		pkg, ok := current[dir]
		if !ok {
			breaks = append(breaks, dir+": package removed")
			continue
		}
		data, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		released, err := gcexportdata.Read(bytes.NewReader(data), token.NewFileSet(), map[string]*types.Package{}, pkg.Path())
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		for _, change := range apidiff.Changes(released, pkg).Changes {
			if !change.Compatible {
				breaks = append(breaks, dir+": "+change.Message)
			}
		}
	}
	return breaks, nil
}
