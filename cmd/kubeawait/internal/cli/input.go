package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/hooks"
	"github.com/kubeawait/kubeawait/manifest"
)

// input is the objects that the files of -f hold.
type input []manifest.Object

// readInput returns at least one object, and the files that gave none.
func readInput(ctx context.Context, t targets, stdin io.Reader) (input, []string, error) {
	var empty []string
	options := manifest.Options{Recursive: t.recursive, Stdin: stdin, OnEmpty: func(file string) { empty = append(empty, file) }}
	objects, err := readUnlessDone(ctx, fileNames(t.files...), func() (input, error) {
		objects, err := manifest.Load(t.files, options)
		if err != nil {
			return nil, badInput(err)
		}
		return objects, nil
	})
	if err != nil {
		return nil, nil, err
	}
	if len(objects) == 0 {
		return nil, nil, badInput(fmt.Errorf("no objects in %s", fileNames(t.files...)))
	}
	return objects, empty, nil
}

// checkEachHasObjects stops a prune if a path gave no object, as when a failed helm template leaves the pipe empty.
func (in input) checkEachHasObjects(paths []string) error {
	for _, path := range paths {
		if !slices.ContainsFunc(in, func(object manifest.Object) bool { return comesFrom(object, path) }) {
			return badInput(fmt.Errorf("no objects in %s; with --prune, each -f must hold some", fileNames(path)))
		}
	}
	return nil
}

// comesFrom reports whether the object was read from the file, the folder or "-".
func comesFrom(object manifest.Object, path string) bool {
	if piped := object.File == "<stdin>"; piped || path == "-" {
		return piped && path == "-"
	}
	within, err := filepath.Rel(path, object.File)
	return err == nil && filepath.IsLocal(within)
}

func fileNames(paths ...string) string {
	if len(paths) == 1 && paths[0] == "-" {
		return "standard input"
	}
	return strings.Join(paths, ", ")
}

// atLineOf returns the error with the object's file and line.
func atLineOf(object manifest.Object, err error) error {
	return &manifest.Error{File: object.File, Line: object.Line, Err: err}
}

// origins has the file and line of each object, without its content.
type origins []origin

type origin struct {
	ref await.Ref
	at  manifest.Object
}

func (in input) origins() origins {
	all := make(origins, len(in))
	for i, object := range in {
		all[i] = origin{await.RefOf(object.Unstructured), manifest.Object{File: object.File, Line: object.Line}}
	}
	return all
}

// addLines adds the file and line to each item that the library or the server refused. It does
// the same for the outcome. An item whose error is the outcome gets that same value, so that it is printed once.
func (o origins) addLines(items []apply.Item, outcome error, namespace string) error {
	if outcome == nil {
		return nil
	}
	sources := map[await.Ref]manifest.Object{}
	for _, object := range o {
		ref := object.ref
		ref.Namespace = cmp.Or(ref.Namespace, namespace)
		sources[ref] = object.at
		ref.Namespace = "" // its kind may be cluster-scoped
		sources[ref] = object.at
	}
	withLine := func(err error) error {
		var refusal *apply.Error
		if errors.As(err, &refusal) && (errors.Is(err, await.ErrInvalid) || errors.Is(err, apply.ErrRefused)) {
			if object, ok := sources[refusal.Ref]; ok {
				return atLineOf(object, err)
			}
		}
		return err
	}
	outcomeWithLine := withLine(outcome)
	for i, item := range items {
		items[i].Err = withLine(item.Err)
		if errors.Is(item.Err, outcome) {
			items[i].Err = outcomeWithLine
		}
	}
	return outcomeWithLine
}

// distinct checks the objects together, and drops exact repeats. Unless they are
// to be written, each but a hook needs a name.
func (in input) distinct(options apply.Options, writing bool) (input, error) {
	const unnamed = "the %s has only a generateName, so it cannot be looked up: give its KIND/NAME, or go by --release"
	objects, err := manifest.Writable(in, options.Namespace)
	if err != nil {
		return nil, badInput(err)
	}
	settings := append(slices.Clip(options.Await), await.RedactSecrets(input(objects).manifests()...))
	for _, object := range objects {
		if !writing && object.GetName() == "" && !hooks.Of(object.Unstructured).IsHook() {
			return nil, badInput(atLineOf(object, fmt.Errorf(unnamed, object.GetKind())))
		}
		// The library checks this too, but knows no file or line.
		if len(object.GetAnnotations()) > 0 {
			if err := await.Validate(object.Unstructured, settings...); err != nil {
				return nil, badInput(atLineOf(object, err))
			}
		}
	}
	return objects, nil
}

func (in input) manifests() []*unstructured.Unstructured {
	manifests := make([]*unstructured.Unstructured, len(in))
	for i, object := range in {
		manifests[i] = object.Unstructured
	}
	return manifests
}
