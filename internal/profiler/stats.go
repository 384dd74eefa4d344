package profiler

import (
	"slices"
	"time"
)

// Stats summarizes a set of frame times.
//
// Percentiles use the nearest-rank method. The 1% low is the mean frame rate of the slowest 1% of frames (their
// count, rounded up, divided by their total time), and likewise the 0.1% low. Other tools use the name for the
// reciprocal of the 99th percentile, which does not change when one hitch gets longer.
type Stats struct {
	FrameCount          int
	FPS                 float64 // the mean
	P50, P99, P999, Max time.Duration
	Low1, Low01         float64 // the 1% and 0.1% lows, in frames per second
}

// ComputeStats returns the Stats of frame times that are sorted in ascending order and sum to total. It reads only
// the slowest 1% and the percentiles.
func ComputeStats(sorted []time.Duration, total time.Duration) Stats {
	return computeStatsFunc(len(sorted), total, func(i int) time.Duration { return sorted[i] })
}

// computeStatsFunc reads the n sorted frame times through intervalAt, so that slices and histograms share one
// definition of each statistic.
func computeStatsFunc(n int, total time.Duration, intervalAt func(int) time.Duration) Stats {
	if n == 0 {
		return Stats{}
	}
	rank := func(perMille int) int { return (n*perMille + 999) / 1000 }
	meanRateOfSlowest := func(count int) float64 {
		var sum time.Duration
		for i := n - count; i < n; i++ {
			sum += intervalAt(i)
		}
		return perSecond(count, sum)
	}
	return Stats{
		FrameCount: n,
		FPS:        perSecond(n, total),
		P50:        intervalAt(rank(500) - 1),
		P99:        intervalAt(rank(990) - 1),
		P999:       intervalAt(rank(999) - 1),
		Max:        intervalAt(n - 1),
		Low1:       meanRateOfSlowest(rank(10)),
		Low01:      meanRateOfSlowest(rank(1)),
	}
}

func perSecond(count int, elapsed time.Duration) float64 {
	if elapsed <= 0 {
		return 0
	}
	return float64(count) / elapsed.Seconds()
}

// minHitchExcess excludes differences too small to see, such as a 0.5 ms frame among 0.2 ms frames.
const minHitchExcess = 2 * time.Millisecond

// IsHitch reports whether interval is more than twice median and exceeds it by more than 2 ms.
func IsHitch(interval, median time.Duration) bool {
	return interval-median > max(median, minHitchExcess)
}

// Median sorts values, which must not be empty, and returns the middle one or the mean of the middle two.
func Median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
