package child

import "syscall"

// peakBytes returns the largest resident size of this process so far.
func peakBytes() (int64, error) {
	var usage syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return usage.Maxrss, err
}
