package terraform

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNewFieldManagerTakesOverTheFields(t *testing.T) {
	s := newStack(t, "manager")
	type values = map[string]string
	data, managers := values{"a": "1", "b": "1", "c": "1", "d": "1", "e": "1"}, values{"provider": "first"}
	only := func(manager, want string) {
		t.Helper()
		entries := s.cluster.get(configMaps, "app").GetManagedFields()
		if assert.Len(t, entries, 1) {
			assert.Equal(t, manager, entries[0].Manager)
		}
		assert.Equal(t, want, s.cluster.field(configMaps, "data"))
	}
	s.set("data", data).set("managers", managers).applies()

	// A state of 0.1.0 does not name the manager.
	s.write("terraform.tfstate", regexp.MustCompile(`"private": "[^"]*"`).ReplaceAll([]byte(s.read("terraform.tfstate")), []byte(`"private": ""`)))
	managers["provider"] = "second"
	delete(data, "e")
	s.applies()
	only("second", "map[a:1 b:1 c:1 d:1]")

	managers["provider"] = "third"
	s.applies(inPlace)
	only("third", "map[a:1 b:1 c:1 d:1]")

	managers["resource"], data["a"] = "fourth", "2"
	delete(data, "d")
	s.applies()
	only("fourth", "map[a:2 b:1 c:1]")

	// A write that the server refuses is reverted.
	managers["annotation"], data["no key"] = "fifth", "1"
	s.fails("no key")
	delete(managers, "annotation")
	delete(data, "no key")
	delete(data, "c")
	s.applies()
	only("fourth", "map[a:2 b:1]")

	managers["annotation"] = "fifth"
	delete(data, "b")
	s.applies()
	only("fifth", "map[a:2]")
	s.plansNothing()
}
