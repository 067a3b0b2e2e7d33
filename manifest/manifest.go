package manifest

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Object is an object and the place where it begins. It has an apiVersion, a kind,
// and a name or a generateName. It shares no memory with another Object.
type Object struct {
	*unstructured.Unstructured
	File string
	Line int

	unwritable *Error // why Writable refuses it, if it does
}

// Error is a fault in the input, or a failure to read it.
type Error struct {
	File string
	// Line counts from 1. It is 0 if the fault is not in one place.
	Line int
	Err  error
}

// Error returns "file:line: cause".
func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
}

// Unwrap returns the cause, such as [io/fs.ErrNotExist].
func (e *Error) Unwrap() error { return e.Err }

// Read returns the objects in one stream, which errors call name. An input with no
// object in it is not an error. With an error, no object is returned.
func Read(input io.Reader, name string) ([]Object, error) {
	r := reader{bytesLeft: MaxBytes}
	if err := r.read(input, name, false); err != nil {
		return nil, inFile(name, err)
	}
	return r.objects, nil
}

// errorAt returns an error whose file is yet to be filled in by inFile.
func errorAt(line int, format string, args ...any) error {
	return &Error{Line: line, Err: fmt.Errorf(format, args...)}
}

// inFile returns err as an [*Error] that names the file, once. It returns nil for nil.
func inFile(file string, err error) error {
	var atLine *Error
	var inPath *fs.PathError
	switch {
	case err == nil:
		return nil
	case errors.As(err, &atLine):
		return &Error{File: file, Line: atLine.Line, Err: atLine.Err}
	case errors.As(err, &inPath):
		err = inPath.Err
	}
	return &Error{File: file, Err: err}
}
