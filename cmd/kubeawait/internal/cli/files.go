package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/hooks"
	"github.com/kubeawait/kubeawait/manifest"
)

// read returns the objects in the files, of which there must be some.
func (s *session) read(ctx context.Context) ([]manifest.Object, error) {
	var (
		objects []manifest.Object
		empty   []string
		err     error
		done    = make(chan struct{})
	)
	go func() { // a pipe may never end, and a read cannot be cancelled
		defer close(done)
		objects, err = manifest.Load(s.targets.files, manifest.Options{Recursive: s.targets.recursive, Stdin: s.Stdin, OnEmpty: func(file string) {
			empty = append(empty, file)
		}})
	}()
	select {
	case <-ctx.Done():
		return nil, classified{errors.New("timed out while reading " + fileNames(s.targets.files)), ctx.Err()}
	case <-done:
	}
	switch {
	case err != nil:
		return nil, badInput(err)
	case len(objects) == 0:
		return nil, badInput(fmt.Errorf("no objects in %s", fileNames(s.targets.files)))
	}
	for _, path := range s.targets.files {
		// The pipe of a renderer that failed is empty too.
		if s.options.Prune && !slices.ContainsFunc(objects, func(object manifest.Object) bool { return comesFrom(object, path) }) {
			return nil, badInput(fmt.Errorf("no objects in %s; with --prune, each -f must hold some", fileNames([]string{path})))
		}
	}
	for _, file := range empty {
		s.view.Warn("no objects in " + file)
	}
	s.options.EmptySources = empty
	return objects, nil
}

// comesFrom reports whether the object was read from the file, the folder or "-".
func comesFrom(object manifest.Object, path string) bool {
	if piped := object.File == "<stdin>"; piped || path == "-" {
		return piped && path == "-"
	}
	within, err := filepath.Rel(path, object.File)
	return err == nil && filepath.IsLocal(within)
}

func fileNames(paths []string) string {
	if len(paths) == 1 && paths[0] == "-" {
		return "standard input"
	}
	return strings.Join(paths, ", ")
}

// placed returns an object's fault with its file and line.
func placed(object manifest.Object, err error) error {
	return badInput(&manifest.Error{File: object.File, Line: object.Line, Err: err})
}

// locate adds the file and line to each refusal of an object, by the library or the
// server. It returns the outcome, which stays the very error of its item.
func (s *session) locate(items []apply.Item, outcome error) error {
	if outcome == nil {
		return nil
	}
	sources := map[await.Ref]manifest.Object{}
	for _, object := range s.input {
		ref := await.RefOf(object.Unstructured)
		for _, ref.Namespace = range []string{cmp.Or(ref.Namespace, s.options.Namespace), ""} { // its kind may be cluster-wide
			sources[ref] = object
		}
	}
	located := func(err error) error {
		var refusal *apply.Error
		if errors.As(err, &refusal) && (errors.Is(err, await.ErrInvalid) || errors.Is(err, apply.ErrRefused)) {
			if object, ok := sources[refusal.Ref]; ok {
				return &manifest.Error{File: object.File, Line: object.Line, Err: err}
			}
		}
		return err
	}
	told := located(outcome)
	for i, item := range items {
		if items[i].Err = located(item.Err); errors.Is(item.Err, outcome) {
			items[i].Err = told
		}
	}
	return told
}

// distinct checks the objects together, once the namespace is known. Unless they are
// to be written, each needs a name.
func (s *session) distinct(objects []manifest.Object, writing bool) ([]*unstructured.Unstructured, error) {
	objects, err := manifest.Writable(objects, s.options.Namespace)
	if err != nil {
		return nil, badInput(err)
	}
	s.input = objects
	manifests := contentsOf(objects)
	options := append(slices.Clip(s.options.Await), await.RedactSecrets(manifests...))
	for _, object := range objects {
		if !writing && object.GetName() == "" && hooks.NotForDeploy(object.Unstructured) == "" {
			return nil, placed(object, fmt.Errorf("the %s has only a generateName, so it cannot be looked up: give its KIND/NAME, or go by --release", object.GetKind()))
		}
		// The library checks this too, but knows no file or line.
		if len(object.GetAnnotations()) > 0 {
			if err := await.Validate(object.Unstructured, options...); err != nil {
				return nil, placed(object, err)
			}
		}
	}
	return manifests, nil
}

func contentsOf(objects []manifest.Object) []*unstructured.Unstructured {
	contents := make([]*unstructured.Unstructured, len(objects))
	for i, object := range objects {
		contents[i] = object.Unstructured
	}
	return contents
}
