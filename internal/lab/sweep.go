package lab

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"subtick/internal/profiler"
	"subtick/internal/server"
)

// sweepRTTs are the round-trip times of a Sweep. The last is beyond the default rewind limit.
var sweepRTTs = [...]time.Duration{0, 30 * ms, 60 * ms, 100 * ms, 150 * ms, 200 * ms, 300 * ms, 400 * ms, 480 * ms}

const ms = time.Millisecond

// sweepVariants are the server configurations of a Sweep, and whether each is run as a match or as duels. A
// technique is disabled only in the scenario that shows its effect.
var sweepVariants = [...]struct {
	without           server.Technique
	hasMatch, hasDuel bool
}{
	{server.NoTechnique, true, true},
	{server.SubtickAim, true, false},
	{server.LagCompensation, true, false},
	{server.ClickOrdering, false, true},
	{server.Extrapolation, true, false},
}

// SweepPoint holds the results of one configuration. A scenario that was not run is nil.
type SweepPoint struct {
	RTTMs float64 `json:"rtt_ms"`
	// Without is the name of the disabled technique, or empty.
	Without string      `json:"without"`
	Match   *Result     `json:"match,omitempty"`
	Duel    *DuelResult `json:"duel,omitempty"`
}

// Sweep holds results against round-trip time, with all techniques on and with each one off.
type Sweep struct {
	Points []SweepPoint `json:"points"`
}

// RunSweep runs a match of matchDuration and duelCount duels at each round-trip time, in parallel. It ignores
// config.Network.RTT and config.Without. onProgress receives the fraction done, from several goroutines.
func RunSweep(ctx context.Context, config Config, matchDuration time.Duration, duelCount int, onProgress func(fraction float64)) (Sweep, error) {
	if err := config.buildNavGraph(ctx); err != nil {
		return Sweep{}, err
	}
	points := make([]SweepPoint, len(sweepVariants)*len(sweepRTTs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	var doneCount atomic.Int64
	for i := range points {
		variant, config, point := sweepVariants[i/len(sweepRTTs)], config, &points[i]
		config.Without, config.Network.RTT = variant.without, sweepRTTs[i%len(sweepRTTs)]
		point.Without, point.RTTMs = techniques[variant.without].name, profiler.Milliseconds(config.Network.RTT)
		group.Go(func() error {
			if variant.hasMatch {
				result, err := RunMatch(ctx, config, matchDuration, ignoreProgress)
				if point.Match = &result; err != nil {
					return err
				}
			}
			if variant.hasDuel {
				result, err := RunDuels(ctx, config, duelCount, ignoreProgress)
				if point.Duel = &result; err != nil {
					return err
				}
			}
			onProgress(float64(doneCount.Add(1)) / float64(len(points)))
			return nil
		})
	}
	return Sweep{points}, group.Wait()
}

func ignoreProgress(float64) {}
