package manifest

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Options adjusts [Load].
type Options struct {
	// Recursive descends into the folders within a folder.
	Recursive bool
	// Stdin is what the path "-" reads. If it is nil, "-" is a file like any other.
	Stdin io.Reader
	// OnEmpty is called for each file that gives no object: one that is empty or another
	// tool's, or all that a failed download has left. Its objects must not be taken for dropped.
	OnEmpty func(file string)
}

// Load returns the objects in files and folders. Of a folder it reads, by name, the
// files that end in .yaml, .yml or .json in any letter case; it passes over hidden
// entries, links to folders, and files such as package.json, whose documents are
// mappings with no apiVersion, kind, metadata, spec or items. A folder with no file
// of those endings is an error. With an error, no object is returned.
func Load(paths []string, options Options) ([]Object, error) {
	r := reader{onEmpty: options.OnEmpty}
	for _, path := range paths {
		if err := r.path(path, options); err != nil {
			return nil, err
		}
	}
	return r.objects, nil
}

func (r *reader) path(path string, options Options) error {
	if path == "-" && options.Stdin != nil {
		return r.stream(options.Stdin, "<stdin>")
	}
	info, err := os.Stat(path)
	switch {
	case err != nil && strings.Contains(path, "://"):
		return &Error{File: path, Err: errors.New("a URL is not fetched: download it, or pipe it in")}
	case err != nil:
		return fileError(path, err)
	case !info.IsDir():
		return r.open(path)
	}
	files, err := manifestsIn(path, options.Recursive)
	if err != nil {
		return err
	}
	if len(files) == 0 {
		return &Error{File: path, Err: errors.New("no .yaml, .yml or .json file is in this folder")}
	}
	for _, file := range files {
		if err := r.openFound(file); err != nil {
			return err
		}
	}
	return nil
}

// openFound reads a file of a folder, unless it is wholly another tool's.
func (r *reader) openFound(path string) error {
	r.found, r.foreign = true, nil
	before := len(r.objects)
	err := r.open(path)
	switch r.found = false; {
	case err != nil || r.foreign == nil:
		return err
	case len(r.objects) > before:
		return r.foreign
	case strings.HasPrefix(strings.ToLower(filepath.Base(path)), "kustomization."): // without it, its neighbours mean something else
		return &Error{File: path, Err: errors.New("this folder is input for kustomize: render it first, as with kubectl kustomize")}
	}
	return nil
}

func manifestsIn(folder string, recursive bool) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, fileError(folder, err)
	}
	var files []string
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir() && recursive:
			below, err := manifestsIn(path, true)
			if err != nil {
				return nil, err
			}
			files = append(files, below...)
		case slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path))):
			// A broken link is an error: passing over it could get its objects pruned.
			info, err := os.Stat(path)
			if err != nil {
				return nil, fileError(path, err)
			}
			if info.Mode().IsRegular() {
				files = append(files, path)
			}
		}
	}
	return files, nil
}

func (r *reader) open(path string) error {
	file, err := os.Open(filepath.Clean(path))
	if err != nil {
		return fileError(path, err)
	}
	defer func() { _ = file.Close() }() // it was only read
	if info, err := file.Stat(); err == nil && r.bytes+info.Size() > MaxBytes {
		return tooLarge(path)
	}
	return r.stream(file, path)
}

// fileError names the path once.
func fileError(path string, err error) error {
	var inPath *fs.PathError
	if errors.As(err, &inPath) {
		err = inPath.Err
	}
	return &Error{File: path, Err: err}
}
