package main

import (
	"fmt"
	"go/types"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const listingFile = "api/current.txt"

func writeListing(root string, current api) error {
	return os.WriteFile(filepath.Join(root, listingFile), []byte(listing(current)), 0o644)
}

func checkListing(root string, current api) error {
	stored, err := os.ReadFile(filepath.Join(root, listingFile))
	if err != nil {
		return err
	}
	if string(stored) != listing(current) {
		return fmt.Errorf("%s is out of date: run make api, and read the difference", listingFile)
	}
	return nil
}

// listing has a line for each exported name, field and method. Each starts with its full name, and they are sorted.
func listing(current api) string {
	var text strings.Builder
	text.WriteString("# The public Go API. Written by `make api`; do not edit.\n")
	for _, dir := range slices.Sorted(maps.Keys(current)) {
		pkg := current[dir]
		var lines []string
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				lines = append(lines, describer{pkg}.object(object)...)
			}
		}
		slices.Sort(lines)
		fmt.Fprintf(&text, "\n%s package %s\n", dir, pkg.Name())
		for _, line := range lines {
			fmt.Fprintf(&text, "%s.%s\n", dir, line)
		}
	}
	return text.String()
}

// A describer prints the declarations of one package.
type describer struct{ pkg *types.Package }

func (d describer) object(object types.Object) []string {
	name, typ := object.Name(), d.spell(object.Type())
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("%s const %s = %s", name, typ, object.Val().ExactString())}
	case *types.Var:
		return []string{name + " var " + typ}
	case *types.TypeName:
		return d.declaredType(object)
	}
	return []string{name + " " + typ}
}

func (d describer) declaredType(object *types.TypeName) []string {
	name, typ := object.Name(), types.Unalias(object.Type())
	named, isNamed := typ.(*types.Named)
	// Where an alias is the only public name of a type, that type is listed under it.
	if object.IsAlias() && (!isNamed || isPublic(named.Obj())) {
		return []string{name + " type = " + d.spell(typ)}
	}

	header, methodsOf := name+" type", types.Type(types.NewPointer(typ))
	if isNamed && named.TypeParams().Len() > 0 {
		_, parameters, _ := strings.Cut(d.spell(typ), "[")
		header += "[" + parameters
	}
	var members []string
	switch underlying := typ.Underlying().(type) {
	case *types.Struct:
		header += " struct"
		members = d.fields(name, underlying)
	case *types.Interface:
		header += " interface"
		methodsOf = typ
		if !underlying.IsMethodSet() {
			header += strings.TrimPrefix(d.spell(underlying), "interface")
		} else if slices.ContainsFunc(slices.Collect(underlying.Methods()), func(m *types.Func) bool { return !m.Exported() }) {
			header += ", with unexported methods"
		}
	default:
		header += " " + d.spell(underlying)
	}
	onValue := types.NewMethodSet(typ)
	for selection := range types.NewMethodSet(methodsOf).Methods() {
		method, kind := selection.Obj(), "method"
		if onValue.Lookup(method.Pkg(), method.Name()) == nil {
			kind = "pointer method"
		}
		if method.Exported() {
			members = append(members, fmt.Sprintf("%s.%s %s%s", name, method.Name(), kind, strings.TrimPrefix(d.spell(method.Type()), "func")))
		}
	}
	return append(members, header)
}

// fields includes those that are promoted from an embedded struct which no listing shows.
func (d describer) fields(owner string, s *types.Struct) []string {
	var lines []string
	for i := range s.NumFields() {
		field, kind := s.Field(i), "field"
		if field.Embedded() {
			kind = "embedded"
			typ := field.Type()
			if pointer, ok := typ.(*types.Pointer); ok {
				typ = pointer.Elem()
			}
			named, isNamed := typ.(*types.Named)
			inner, isStruct := typ.Underlying().(*types.Struct)
			if isNamed && isStruct && !isPublic(named.Obj()) {
				lines = append(lines, d.fields(owner, inner)...)
			}
		}
		if field.Exported() {
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s.%s %s %s %s", owner, field.Name(), kind, d.spell(field.Type()), s.Tag(i))))
		}
	}
	return lines
}

func isPublic(name *types.TypeName) bool {
	return name.Pkg() == nil || name.Exported() && !isInternal(name.Pkg())
}

var apiVersion = regexp.MustCompile(`^v\d`)

// spell writes a type as source code would, with metav1 and corev1 for the packages named v1.
func (d describer) spell(typ types.Type) string {
	return types.TypeString(typ, func(other *types.Package) string {
		switch {
		case other == d.pkg, other.Path() == aliasesOf(d.pkg):
			return ""
		case apiVersion.MatchString(other.Name()):
			return path.Base(path.Dir(other.Path())) + other.Name()
		}
		return other.Name()
	})
}
