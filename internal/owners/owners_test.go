package owners

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/types"
)

func TestWhatIsLeftOfADeletedObject(t *testing.T) {
	// Each object is its name, and then those of its owners. The deleted one is "cache", which has had a "set".
	for name, c := range map[string]struct{ objects, want []string }{
		"at any depth":              {[]string{"deployment cache", "replicas deployment", "pod replicas", "other"}, []string{"deployment", "replicas", "pod"}},
		"through what has gone":     {[]string{"pod set", "stray unknown"}, []string{"pod"}},
		"orphaned":                  {[]string{"set", "pod set"}, nil},
		"with an owner that stays":  {[]string{"other", "set cache other", "pod set"}, nil},
		"with one that goes too":    {[]string{"set cache", "pod cache set"}, []string{"set", "pod"}},
		"with one that is not seen": {[]string{"pod cache unknown"}, []string{"pod"}},
		"in a circle":               {[]string{"a cache b", "b a"}, []string{"a", "b"}},
	} {
		var objects []Object
		for _, text := range c.objects {
			words := strings.Fields(text)
			o := Object{Name: words[0], UID: types.UID(words[0])}
			for _, owner := range words[1:] {
				o.Owners = append(o.Owners, types.UID(owner))
			}
			objects = append(objects, o)
		}
		var left []string
		for _, o := range NewGraph(objects, nil).Left(Lineage{"cache": true, "set": true}) {
			left = append(left, o.Name)
		}
		assert.ElementsMatch(t, c.want, left, name)
	}
}
