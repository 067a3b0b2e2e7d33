package child

import (
	"errors"
	"os"
	"runtime"
	"runtime/metrics"
	"runtime/pprof"
	"time"
)

// profiled calls work and, unless prefix is empty, writes three profiles of it:
// PREFIX.cpu.prof, PREFIX.heap.prof (the live heap near its peak) and PREFIX.allocs.prof.
func profiled(prefix string, work func() error) error {
	if prefix == "" {
		return work()
	}
	runtime.MemProfileRate = 32 << 10
	cpu, err := os.Create(prefix + ".cpu.prof")
	if err != nil {
		return err
	}
	if err := pprof.StartCPUProfile(cpu); err != nil {
		return errors.Join(err, cpu.Close())
	}
	done, heap := make(chan struct{}), make(chan error, 1)
	go func() { heap <- profilePeakHeap(prefix+".heap.prof", done) }()
	err = work()
	close(done)
	pprof.StopCPUProfile()
	err = errors.Join(err, cpu.Close(), <-heap)
	runtime.GC() // a profile ends at the last collection
	return errors.Join(err, writeProfile("allocs", prefix+".allocs.prof"))
}

// profilePeakHeap writes the heap profile anew whenever the live heap has grown by
// a tenth. One written at the end would show a waiter that has let go of everything.
func profilePeakHeap(path string, done <-chan struct{}) error {
	ticker := time.NewTicker(100 * time.Millisecond)
	defer ticker.Stop()
	for threshold := uint64(0); ; {
		if liveBytes() >= threshold {
			runtime.GC() // the last figure may count garbage, and the profile may trail it
			if size := liveBytes(); size >= threshold {
				threshold = size + size/10
				if err := writeProfile("heap", path); err != nil {
					return err
				}
			}
		}
		select {
		case <-done:
			return nil
		case <-ticker.C:
		}
	}
}

func liveBytes() uint64 {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	return live[0].Value.Uint64()
}

func writeProfile(name, path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(pprof.Lookup(name).WriteTo(file, 0), file.Close())
}
