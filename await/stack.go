package await

import "iter"

// deep calls work, which needs several times the stack that a wait needs between looks. Among many waits
// it runs as a coroutine. Its stack is then freed at once, and the next wait finds that memory still in the processor's cache.
// A panic reaches the caller either way.
func (c *Client) deep(work func()) {
	if !c.source.Hub.IsCrowded() {
		work()
		return
	}
	run, stop := iter.Pull(func(func(struct{}) bool) { work() })
	defer stop()
	run()
}
