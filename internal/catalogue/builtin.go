package catalogue

import (
	"bytes"
	"embed"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

//go:embed operators/*.yaml
var operators embed.FS

// project is one file, which is parsed when it is first needed.
type project struct {
	text    []byte
	entries func() Catalogue
}

var projects = sync.OnceValue(func() (all []project) {
	files, _ := operators.ReadDir("operators")
	for _, file := range files {
		text, _ := operators.ReadFile("operators/" + file.Name())
		all = append(all, project{text, sync.OnceValue(func() Catalogue {
			entries, err := read(strings.TrimSuffix(file.Name(), ".yaml"), text)
			if err != nil {
				panic(err) // the tests read every file
			}
			return entries
		})})
	}
	return all
})

// BuiltIn returns all the entries for well-known operators.
func BuiltIn() (all Catalogue) {
	for _, p := range projects() {
		all = append(all, p.entries()...)
	}
	return all
}

// BuiltInFor returns those that name a kind. It parses only the files that mention its group, as it is or as "*." and a suffix.
func BuiltInFor(kind schema.GroupKind) (entries Catalogue) {
	mentions := [][]byte{[]byte(kind.Group)}
	for i, letter := range kind.Group {
		if letter == '.' {
			mentions = append(mentions, []byte("*"+kind.Group[i:]))
		}
	}
	for _, p := range projects() {
		if slices.ContainsFunc(mentions, func(mention []byte) bool { return bytes.Contains(p.text, mention) }) {
			entries = append(entries, p.entries().For(kind)...)
		}
	}
	return entries
}
