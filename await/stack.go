package await

import "iter"

// manyWaits is the number of concurrent waits from which their stacks count.
const manyWaits = 100

// deep calls work, which needs several times the stack that the wait needs between looks. Among many waits
// it runs as a coroutine. Its stack is then freed at once, and the next wait finds that memory still in the processor's cache.
// A panic reaches the caller either way.
func (w *wait) deep(work func()) {
	if !w.amongMany {
		work()
		return
	}
	run, stop := iter.Pull(func(func(struct{}) bool) { work() })
	defer stop()
	run()
}
