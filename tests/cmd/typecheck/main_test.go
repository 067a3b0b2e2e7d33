package main

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"
)

func TestCodeForOneSystemFailsOnAnother(t *testing.T) {
	for name, test := range map[string]struct{ ours, imported, want string }{
		"in the module":       {ours: "onlyOnDarwin()", want: "undefined: onlyOnDarwin"},
		"in what it imports":  {imported: "onlyOnDarwin()", want: "undefined: onlyOnDarwin"},
		"in a constant's fit": {ours: "var _ int = 1 << 40", want: "overflows"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			file := func(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }
			require.NoError(t, os.CopyFS(dir, fstest.MapFS{
				"go.mod":            file("module example.com/m\ngo 1.25\nrequire example.com/dep v0.0.0\nreplace example.com/dep => ./dep\n"),
				"m.go":              file("package m\nimport _ \"example.com/dep\"\nfunc f() {" + test.ours + "}"),
				"m_darwin.go":       file("package m\nfunc onlyOnDarwin() {}"),
				"dep/go.mod":        file("module example.com/dep\ngo 1.25\n"),
				"dep/dep.go":        file("package dep\nfunc f() {" + test.imported + "}"),
				"dep/dep_darwin.go": file("package dep\nfunc onlyOnDarwin() {}"),
			}))
			require.NoError(t, check(dir, "darwin/arm64"))
			require.ErrorContains(t, check(dir, "windows/386"), test.want)
		})
	}
}
