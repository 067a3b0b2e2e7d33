package secret

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// IsKubeconfigText tells a kubeconfig's YAML or JSON from a path.
func IsKubeconfigText(value string) bool {
	value = strings.TrimSpace(value)
	return strings.Contains(value, "\n") || strings.HasPrefix(value, "{")
}

// CheckKubeconfigPaths refuses a kubeconfig's contents in the place of its path, or of a list
// of paths. The error for a missing file would quote them, credentials and all.
func CheckKubeconfigPaths(paths string) error {
	// A missing file with a longer path is more likely contents in base64.
	const maxPathLength = 300
	contents := IsKubeconfigText(paths)
	for _, path := range filepath.SplitList(paths) {
		if len(path) > maxPathLength {
			_, err := os.Stat(path)
			contents = contents || err != nil
		}
	}
	if contents {
		return errors.New("it is not a file's path: if it is a kubeconfig's contents, save them to a file")
	}
	return nil
}
