package pulumi

import (
	"testing"
	"testing/synctest"
	"time"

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

func TestAStuckHostDoesNotKeepTheResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sent := make(chan string)
		d := &display{send: func(m message) { sent <- m.text }}
		d.progress(await.Progress{Warnings: []string{"first", "second"}})
		began := time.Now()
		d.flush()
		assert.Equal(t, flushLimit, time.Since(began))
		assert.Equal(t, []string{"first", "second"}, []string{<-sent, <-sent}, "they are still sent")
	})
}
