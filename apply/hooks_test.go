package apply_test

import (
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/apply"
)

func TestAHookLeavesAnotherReleasesObjectForThatToDelete(t *testing.T) {
	for name, c := range map[string]struct {
		options apply.Options
		refused bool
	}{
		"a release's is refused":      {apply.Options{Namespace: "shop", Release: "blog"}, true},
		"with no release, it updates": {apply.Options{Namespace: "shop"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				o := newOverlap(t)
				config, flags := key{Kind: "ConfigMap", Namespace: "shop", Name: "config"}, key{Kind: "ConfigMap", Namespace: "shop", Name: "flags"}
				_, err := o.client(o.cluster).Apply(t.Context(), version{config: {}}.manifests(), ofShop)
				require.NoError(t, err)

				chart := version{config: {Hook: "post-install,post-upgrade", Policy: "before-hook-creation,hook-succeeded"}, flags: {}}
				for range 2 {
					_, err = o.client(o.cluster).Apply(t.Context(), chart.manifests(), c.options)
					if c.refused {
						assert.ErrorIs(t, err, apply.ErrRefused)
						assert.ErrorContains(t, err, "it belongs to the release shop/shop")
					} else {
						assert.NoError(t, err)
					}
					assert.Equal(t, !c.refused, o.exists["flags"])
					assert.True(t, o.exists["config"])
				}

				_, err = o.client(o.cluster).Delete(t.Context(), nil, ofShop)
				require.NoError(t, err)
				assert.False(t, o.exists["config"])
			})
		})
	}
}
