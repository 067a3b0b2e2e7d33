package view

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/awaiters"
)

const longCause = `image "registry.example.com/team/storefront:2.31.0" cannot be pulled: not found`

func TestTheTableWrapsBetweenWords(t *testing.T) {
	short := []apply.Item{item(0, "web", awaiters.Failed, longCause), item(1, "db", awaiters.Ready, "1 pod available")}
	assert.Equal(t, `Deployment shop/db   created  Ready   1 pod available
Deployment shop/web  created  Failed  image
                                      "registry.example.com/team/storefront:2.31.0"
                                      cannot be pulled: not found
1 ready, 1 failed in 0s
`, textOf(table{width: 84}.lines(short)))

	unconfirmed := item(2, "shop-storefront-notifications-controller", awaiters.Ready, "stored")
	unconfirmed.Result.Confirmed = false
	long := append(slices.Clone(short), unconfirmed, ofKind("ClusterRoleBinding", item(3, "shop-storefront-applicationset-controller", awaiters.Ready, "stored")))
	assert.Equal(t, `Deployment shop/db                                        created  Ready
Deployment shop/shop-storefront-notifications-controller  created  Ready
    stored (unconfirmed)
ClusterRoleBinding shop/shop-storefront-applicationset-controller
                                                          created  Ready
Deployment shop/web                                       created  Failed
    image "registry.example.com/team/storefront:2.31.0" cannot be pulled: not
    found
3 ready, 1 failed in 0s
`, textOf(table{width: 80}.lines(long)))

	words := strings.Fields(textOf(table{width: anyWidth}.lines(long)))
	for width := 50; width < 200; width++ {
		for _, line := range (table{width: width}).lines(long) {
			require.LessOrEqual(t, widthOf(line), width, line)
			require.Subset(t, words, strings.Fields(line))
		}
	}
}

func TestLogsAndCommandsAreNotWrapped(t *testing.T) {
	const log, try = "    a line of the log that is too long", "  try: kubectl -n shop logs web-0 -c app"
	assert.Equal(t, []string{"error: Deployment shop/web", "    failed: it crashes", log, try},
		wrapMessages([]string{"error: Deployment shop/web failed: it crashes\n" + log + "\n" + try}, 30))
}
