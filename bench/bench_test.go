package main

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/bench/waiters/child"
)

func TestCompare(t *testing.T) {
	finals := map[string]final{"a": {10, time.UnixMilli(100)}, "b": {20, time.UnixMilli(200)}, "c": {30, time.UnixMilli(300)}}
	verdict := func(name, version string, at int64) child.Verdict {
		return child.Verdict{Name: name, ResourceVersion: version, At: time.UnixMilli(at)}
	}
	a, b := verdict("a", "10", 350), verdict("b", "100", 207)

	got, err := compare([]child.Verdict{a, b, verdict("c", "30", 299)}, finals)
	require.NoError(t, err)
	require.Equal(t, lags{lastLag: 50 * time.Millisecond, medianLag: 7 * time.Millisecond}, got)

	for want, verdicts := range map[string][]child.Verdict{
		"2 verdicts for 3":        {a, b},
		`stray verdict on "b"`:    {a, b, b},
		`stray verdict on "d"`:    {a, b, verdict("d", "40", 400)},
		`at resourceVersion "29"`: {a, b, verdict("c", "29", 400)},
		`at resourceVersion ""`:   {a, b, verdict("c", "", 400)},
	} {
		_, err := compare(verdicts, finals)
		require.ErrorContains(t, err, want)
	}
}

func TestTableHasMedians(t *testing.T) {
	var got table
	for _, n := range []time.Duration{90, 1, 2, 4} {
		got.add(1, "floor", result{
			outcome{child.Report{PeakBytes: 20e6, Traffic: child.Traffic{Watches: 3, Reads: 2, Writes: 1, Bytes: 42e3}}, n * time.Second, time.Minute},
			lags{lastLag: n * time.Millisecond, medianLag: 5 * time.Millisecond},
		})
	}
	lines := strings.Split(strings.TrimSpace(got.String()), "\n")
	require.Equal(t, []string{"| 1 | floor | 4 | 3.0 | 5.0 | 60.0 | 3.00 | 20 | 3 | 2 | 1 | 42 |"}, lines[2:])
}

func TestOptions(t *testing.T) {
	o, err := parseOptions([]string{"-sizes=100, 1,100", "-waiters=floor,floor", "-repeats=3"}, t.Output())
	require.NoError(t, err)
	require.Equal(t, []int{1, 100}, o.sizes)
	require.Len(t, o.waiters, 1)
	require.Equal(t, []int{3, 1}, []int{o.repeatsAt(1), o.repeatsAt(100)})

	for arguments, want := range map[string]string{
		"-sizes=0":                  `"0" is not a positive number`,
		"-waiters=helm":             `"helm" is none of kubeawait,`,
		"-repeats=0":                "must be positive",
		"-waiters=floor -profile=x": "-profile needs kubeawait",
		"100":                       `unexpected argument "100"`,
	} {
		var messages strings.Builder
		_, err := parseOptions(strings.Fields(arguments), &messages)
		require.Error(t, err)
		require.Contains(t, messages.String(), want)
	}
}
