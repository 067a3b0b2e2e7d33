package manifest

import (
	"errors"
	"io"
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
	// OnEmpty is called for each file that gives no object: one that is empty, another tool's,
	// or the error page of a failed download. Do not prune the objects that it used to hold.
	OnEmpty func(file string)
}

// Load returns the objects in files and folders. Of a folder it reads, by name, the
// files that end in .yaml, .yml or .json in any letter case; it skips hidden
// entries, links to folders, and files such as package.json, whose documents are
// mappings with no apiVersion, kind, metadata, spec or items. A folder with no file
// of those endings is an error. With an error, no object is returned.
func Load(paths []string, options Options) ([]Object, error) {
	r := reader{bytesLeft: MaxBytes, onEmpty: options.OnEmpty}
	for _, path := range paths {
		if err := r.load(path, options); err != nil {
			return nil, err
		}
	}
	return r.objects, nil
}

// load reads one path: standard input, a file or a folder.
func (r *reader) load(path string, options Options) error {
	if path == "-" && options.Stdin != nil {
		return inFile("<stdin>", r.read(options.Stdin, "<stdin>", false))
	}
	info, err := os.Stat(path)
	switch {
	case err != nil && strings.Contains(path, "://"):
		return inFile(path, errors.New("a URL is not fetched: download it, or pipe it in"))
	case err != nil:
		return inFile(path, err)
	case !info.IsDir():
		return inFile(path, r.readFile(path, false))
	}
	files, err := manifestsIn(path, options.Recursive)
	if err != nil {
		return err
	}
	if len(files) == 0 {
		return inFile(path, errors.New("no .yaml, .yml or .json file is in this folder"))
	}
	for _, file := range files {
		if err := r.readFile(file, true); err != nil {
			return inFile(file, err)
		}
	}
	return nil
}

func manifestsIn(folder string, recursive bool) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, inFile(folder, err)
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
			// A broken link is an error: skipping it could get its objects pruned.
			info, err := os.Stat(path)
			if err != nil {
				return nil, inFile(path, err)
			}
			if info.Mode().IsRegular() {
				files = append(files, path)
			}
		}
	}
	return files, nil
}

func (r *reader) readFile(path string, inFolder bool) error {
	file, err := os.Open(filepath.Clean(path))
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // it was only read
	if info, err := file.Stat(); err == nil && info.Size() > r.bytesLeft {
		return errTooLarge
	}
	return r.read(file, path, inFolder)
}
