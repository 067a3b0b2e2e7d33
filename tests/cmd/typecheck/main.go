// Command typecheck fails if a module, or a package that it imports, does not compile for another system.
//
//	typecheck MODULE_DIR GOOS/GOARCH...
//
// It generates no code, which is where go build would spend nearly all of its time.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"golang.org/x/tools/go/packages"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: typecheck MODULE_DIR GOOS/GOARCH...")
	}
	for _, platform := range os.Args[2:] {
		if err := check(os.Args[1], platform); err != nil {
			log.Fatalf("for %s:\n%v", platform, err)
		}
	}
}

func check(dir, platform string) error {
	goos, goarch, ok := strings.Cut(platform, "/")
	if !ok {
		return errors.New("want GOOS/GOARCH")
	}
	loaded, err := packages.Load(&packages.Config{
		Dir: dir,
		Env: append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=0"),
		// With NeedDeps, the imports are checked from their source too, and not compiled.
		Mode: packages.NeedName | packages.NeedImports | packages.NeedDeps | packages.NeedTypes | packages.NeedModule,
	}, "./...")
	if err != nil {
		return err
	}
	if len(loaded) == 0 {
		return fmt.Errorf("no packages in %s", dir)
	}
	var problems []error
	for pkg := range packages.Postorder(loaded) {
		for _, problem := range pkg.Errors {
			problems = append(problems, problem)
		}
	}
	return errors.Join(problems...)
}
