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
				adoptInternalTypes(pkg.Types)
				current[path.Join(module, strings.TrimPrefix(pkg.PkgPath, pkg.Module.Path))] = pkg.Types
			}
		}
	}
	return current, nil
}

// adoptInternalTypes makes a package declare the internal types that it names by alias, since that is how its users see them.
// Otherwise apidiff takes a move behind an alias for a break, and misses later changes to the type.
func adoptInternalTypes(pkg *types.Package) {
	scope, aliases := types.NewScope(types.Universe, 0, 0, ""), types.NewPackage(aliasesOf(pkg), "aliases")
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		_, isType := object.(*types.TypeName)
		if named, ok := types.Unalias(object.Type()).(*types.Named); ok && isType && object.Exported() && isInternal(named.Obj().Pkg()) {
			// Export data cannot hold two objects of one package with the same name, so the alias moves out.
			if alias, ok := object.Type().(*types.Alias); ok {
				*alias.Obj() = *types.NewTypeName(0, aliases, name, alias)
			}
			*named.Obj() = *types.NewTypeName(0, pkg, name, named)
			object = named.Obj()
		}
		scope.Insert(object)
	}
	*pkg.Scope() = *scope
}

// aliasesOf is the path of a made-up package, which holds the aliases that adoptInternalTypes has replaced.
func aliasesOf(pkg *types.Package) string { return pkg.Path() + "/internal/aliases" }

func isInternal(pkg *types.Package) bool {
	return pkg != nil && slices.Contains(strings.Split(pkg.Path(), "/"), "internal")
}
