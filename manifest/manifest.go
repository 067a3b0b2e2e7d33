package manifest

import (
	"fmt"
	"io"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// The limits of one call of [Read] or [Load]. What YAML aliases expand to counts.
const (
	MaxBytes   = 128 << 20
	MaxObjects = 20_000
	MaxDepth   = 200
)

// Object is an object and the place where it begins. It has an apiVersion, a kind,
// and a name or a generateName. It shares no memory with another Object.
type Object struct {
	*unstructured.Unstructured
	File string
	Line int

	flaw *Error // bars writing the object, but not judging it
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
	var r reader
	if err := r.stream(input, name); err != nil {
		return nil, err
	}
	return r.objects, nil
}

// reader gathers the objects of one call, within one set of limits.
type reader struct {
	objects []Object
	bytes   int64 // read so far, plus what aliases expanded to
	onEmpty func(file string)
	file    string
	// found says that the file was found in a folder, and so may be another tool's.
	// foreign is then its first document that looks like it.
	found   bool
	foreign *Error
	offset  int // what turns a line of the present document into a line of the file
}

// errorAt returns an error at a line of the present document.
func (r *reader) errorAt(line int, format string, args ...any) *Error {
	return &Error{File: r.file, Line: r.offset + line, Err: fmt.Errorf(format, args...)}
}

func (r *reader) tooDeep(line int) error {
	return r.errorAt(line, "nested deeper than the limit of %d levels", MaxDepth)
}
