package pulumi

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubeawait/kubeawait/await"
)

func TestSlowHostGetsEachWarningOnceAndTheLastStatus(t *testing.T) {
	var sent []string
	busy, free := make(chan struct{}, 1), make(chan struct{})
	d := &display{send: func(m message) {
		sent = append(sent, m.text)
		if len(sent) == 1 {
			busy <- struct{}{}
			<-free
		}
	}}

	d.progress(await.Progress{Message: "0 of 3"})
	<-busy
	for _, line := range []string{"1 of 3", "2 of 3", "ready", "ready"} {
		d.progress(await.Progress{Message: line, Warnings: []string{"cannot watch pods"}})
	}
	close(free)
	d.flush()
	assert.Equal(t, []string{"0 of 3", "cannot watch pods", "ready"}, sent)
}
