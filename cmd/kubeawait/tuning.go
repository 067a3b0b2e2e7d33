package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// tuneRuntime suits Go's runtime to a program that mostly waits, unless the user has chosen otherwise.
func tuneRuntime() {
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(1) // further processors would only be woken, to find nothing to do
	}
	if os.Getenv("GOGC") == "" {
		paceCollector()
	}
}

// paceCollector gives a small heap more room than Go's default, and a large one less. It runs again after each collection.
func paceCollector() {
	const (
		aim                       = 33 << 20
		leastPercent, mostPercent = 20, 200
	)
	scanned := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}}
	metrics.Read(scanned)
	live, stacks := float64(scanned[0].Value.Uint64()), float64(scanned[1].Value.Uint64())
	debug.SetGCPercent(int(min(max(100*(aim-live)/(live+stacks+1), leastPercent), mostPercent)))
	runtime.AddCleanup(new(*byte), func(struct{}) { paceCollector() }, struct{}{})
}
