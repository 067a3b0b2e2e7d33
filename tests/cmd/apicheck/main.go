// Command apicheck keeps the folder api/: a listing of the public API, and each release's API.
//
//	apicheck -root DIR MODULE_DIR...                  check the listing, and the promise to each release
//	apicheck -root DIR -write MODULE_DIR...           rewrite the listing
//	apicheck -root DIR -freeze RELEASE MODULE_DIR...  record the API as that of a new release
package main

import (
	"errors"
	"flag"
	"go/types"
	"log"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// An api holds the public packages, by their folder in the repository.
type api map[string]*types.Package

func main() {
	log.SetFlags(0)
	root := flag.String("root", ".", "the repository")
	write := flag.Bool("write", false, "rewrite the listing")
	release := flag.String("freeze", "", "record the API as that of this new `release`")
	flag.Parse()

	current, err := load(*root, flag.Args())
	if err != nil {
		log.Fatal(err)
	}
	switch {
	case *write:
		err = writeListing(*root, current)
	case *release != "":
		err = freeze(*root, *release, current)
	default:
		err = errors.Join(checkListing(*root, current), checkReleases(*root, current))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func load(root string, modules []string) (api, error) {
	current := api{}
	for _, module := range modules {
		loaded, err := packages.Load(&packages.Config{
			Dir:  filepath.Join(root, module),
			Mode: packages.NeedName | packages.NeedFiles | packages.NeedTypes | packages.NeedModule,
		}, "./...")
		if err != nil {
			return nil, err
		}
		for _, pkg := range loaded {
			if len(pkg.Errors) > 0 {
				return nil, pkg.Errors[0]
			}
			if pkg.Name != "main" && len(pkg.GoFiles) > 0 && !isInternal(pkg.Types) {
				current[path.Join(module, strings.TrimPrefix(pkg.PkgPath, pkg.Module.Path))] = pkg.Types
			}
		}
	}
	return current, nil
}

func isInternal(pkg *types.Package) bool {
	return slices.Contains(strings.Split(pkg.Path(), "/"), "internal")
}
