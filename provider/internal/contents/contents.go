// Package contents reads the texts of a release resource, and says how two versions of them differ.
// It needs no cluster, so a plan comes out the same each time that the host asks for it.
package contents

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/hooks"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/manifest"
	"github.com/kubeawait/kubeawait/provider/internal/outputs"
)

// Text is one item of the input manifests.
type Text struct {
	// Index is its place in that list.
	Index   int
	Content string
	// Unknown says that the host does not know it yet, and Secret that the program has marked it.
	Unknown, Secret bool
}

func (t Text) name() string { return fmt.Sprintf("manifests[%d]", t.Index) }

// Object is one manifest.
type Object struct {
	manifest.Object
	Hook hooks.Hook
	// secret says that its text is marked.
	secret bool
	id     identity
}

// identity tells a manifest from the others. Hooks may share a name, and so may objects whose names are generated.
type identity struct {
	schema.GroupKind
	namespace, name, hook string
	repeat                int
}

// Lasts reports whether the object has the same name from one apply to the next, and is no hook.
func (o *Object) Lasts() bool { return o.GetName() != "" && !o.Hook.IsHook() }

// RunsToAnEnd reports whether the object is a Job or a Pod.
func (o *Object) RunsToAnEnd() bool { return resources.RunsToAnEnd(o.id.GroupKind) }

// String names the object as its manifest does.
func (o *Object) String() string {
	ref := await.RefOf(o.Unstructured)
	ref.Name = cmp.Or(ref.Name, o.GetGenerateName()+"*")
	return ref.String()
}

// Contents are the objects in some texts, in order and without repeats.
type Contents struct {
	Objects []*Object
	// Unknown counts the texts that are not known yet.
	Unknown int

	namespace string
	empty     []Text
	byID      map[identity]*Object
	// byRef has each name with its namespace, and without.
	byRef map[identity]*Object
}

// Read parses the known texts. The namespace is the release's. An error names the text and the line, and quotes no value.
func Read(texts []Text, namespace string) (Contents, error) {
	c := Contents{namespace: namespace, byID: map[identity]*Object{}, byRef: map[identity]*Object{}}
	var all []manifest.Object
	secret := map[string]bool{}
	for _, text := range texts {
		if text.Unknown {
			c.Unknown++
			continue
		}
		objects, err := manifest.Read(strings.NewReader(text.Content), text.name())
		if err != nil {
			return Contents{}, err
		}
		if len(objects) == 0 {
			c.empty = append(c.empty, text)
		}
		all, secret[text.name()] = append(all, objects...), text.Secret
		if len(all) > manifest.MaxObjects {
			return Contents{}, fmt.Errorf("the manifests hold more than %d objects: split the release", manifest.MaxObjects)
		}
	}
	all, err := manifest.Writable(all, namespace)
	repeats := map[identity]int{}
	for _, parsed := range all {
		o := &Object{Object: parsed, Hook: hooks.Of(parsed.Unstructured), secret: secret[parsed.File]}
		id := identity{o.GroupVersionKind().GroupKind(), cmp.Or(o.GetNamespace(), namespace), cmp.Or(o.GetName(), o.GetGenerateName()+"*"), o.Hook.Mark, 0}
		o.id = id
		o.id.repeat, repeats[id] = repeats[id], repeats[id]+1
		c.Objects, c.byID[o.id] = append(c.Objects, o), o
		for _, place := range []string{id.namespace, ""} {
			name := identity{GroupKind: id.GroupKind, namespace: place, name: id.name}
			if c.byRef[name] == nil || !c.byRef[name].Lasts() {
				c.byRef[name] = o
			}
		}
	}
	return c, err
}

// Find returns the manifest of an object in the cluster, or nil. An ordinary one wins over a hook of its name.
func (c Contents) Find(ref await.Ref) *Object {
	name := identity{GroupKind: ref.GroupVersionKind().GroupKind(), namespace: ref.Namespace, name: ref.Name}
	found := c.byRef[name]
	if found != nil || len(ref.Name) <= resources.NameSuffix {
		return found
	}
	prefix := ref.Name[:len(ref.Name)-resources.NameSuffix]
	name.name = prefix + "*"
	if len(prefix) < resources.MaxNamePrefix {
		return c.byRef[name]
	}
	i := slices.IndexFunc(c.Objects, func(o *Object) bool {
		return o.GetName() == "" && o.id.GroupKind == name.GroupKind && strings.HasPrefix(o.GetGenerateName(), prefix)
	})
	if i < 0 {
		return nil
	}
	return c.Objects[i]
}

// Manifests returns those of the objects that are chosen, or all for nil.
func (c Contents) Manifests(chosen func(*Object) bool) (manifests []*unstructured.Unstructured) {
	for _, o := range c.Objects {
		if chosen == nil || chosen(o) {
			manifests = append(manifests, o.Unstructured)
		}
	}
	return manifests
}

// Refs returns the references of the objects that have names. One of a cluster-wide kind may have a namespace.
func (c Contents) Refs() (refs []await.Ref) {
	for _, o := range c.Objects {
		if o.GetName() != "" {
			ref := await.RefOf(o.Unstructured)
			ref.Namespace = o.id.namespace
			refs = append(refs, ref)
		}
	}
	return refs
}

// Key is that of a manifest.
func (c Contents) Key(o *Object) string { return outputs.Key(await.RefOf(o.Unstructured), c.namespace) }

// Empty names the texts that hold no objects, as after a failed download. It leaves out one that
// has only comments or the like, and was there before. A blank text says nothing of which file it is.
func (c Contents) Empty(before Contents) (names []string) {
	earlier := map[string]int{}
	for _, text := range before.empty {
		earlier[text.Content]++
	}
	for _, text := range c.empty {
		earlier[text.Content]--
		if earlier[text.Content] < 0 || strings.TrimSpace(text.Content) == "" {
			names = append(names, text.name())
		}
	}
	return names
}
