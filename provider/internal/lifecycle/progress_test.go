package lifecycle

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
)

func TestStatusIsShownOnceASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cluster, err := apply.New(&rest.Config{Host: "http://127.0.0.1:1"})
		require.NoError(t, err)
		lines := make(chan string, 10)
		op := Operation{Client: &Client{Cluster: cluster}, Status: func(line string) { lines <- line }}
		_, _ = op.WithProgress(apply.Options{}, func(options apply.Options) (apply.Report, error) {
			item := apply.Item{Index: 1, Ref: await.Ref{Kind: "Job", Name: "a"}}
			options.OnProgress(apply.Item{Done: true})
			for i := range 100 {
				item.Result.Message = fmt.Sprint("step ", i)
				options.OnProgress(item)
			}
			time.Sleep(time.Second)
			synctest.Wait()
			item.Done, item.Err = true, await.ErrFailed
			options.OnProgress(item)
			return apply.Report{}, nil
		})
		require.Len(t, lines, 2)
		assert.Equal(t, []string{"1 of 2 objects done; Job a: step 99", "2 of 2 objects done, 1 failed"}, []string{<-lines, <-lines})
	})
}
