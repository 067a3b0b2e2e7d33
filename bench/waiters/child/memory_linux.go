package child

import (
	"fmt"
	"os"
	"strings"
)

// peakBytes returns the largest resident size of this process so far. Linux's
// getrusage will not do: its figure starts at that of the parent.
func peakBytes() (int64, error) {
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes int64
	_, err = fmt.Sscan(rest, &kilobytes)
	return kilobytes * 1024, err
}
