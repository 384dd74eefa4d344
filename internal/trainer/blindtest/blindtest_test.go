package blindtest

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

var observerCount = flag.Int("observers", 10, "number of simulated observers for each threshold")

// runObserver runs a staircase to its end with an observer who answers correctly with the given probability.
func runObserver(seed int, probability func(stimulusMs float64) float64) Result {
	rng, s := rand.New(rand.NewPCG(uint64(seed), 1)), NewStaircase(InputDelay.MaxStimulusMs())
	for !s.ComputeResult().IsFinal {
		stimulusMs := s.SelectStimulus()
		s.RecordAnswer(stimulusMs, rng.Float64() < probability(stimulusMs))
	}
	return s.ComputeResult()
}

func TestStaircase_MeasuresASimulatedObserver(t *testing.T) {
	for _, thresholdMs := range []float64{4, 15, 50} {
		// The observer's curve is not the staircase's model: it is a log-logistic with 1% lapses.
		probability := func(stimulusMs float64) float64 {
			odds := 0.3 / 0.19 * math.Pow(stimulusMs/thresholdMs, 4)
			return 0.5 + 0.49*odds/(1+odds)
		}
		var accurateCount, coveredCount, trialCount int
		for seed := range *observerCount {
			r := runObserver(seed+1000*int(thresholdMs), probability)
			if trialCount += r.TrialCount; r.IsDetected && math.Abs(r.ThresholdMs/thresholdMs-1) <= 0.25 {
				accurateCount++
			}
			if r.LowMs <= thresholdMs && thresholdMs <= r.HighMs {
				coveredCount++
			}
		}
		t.Logf("%g ms: of %d, %d within 25%% and %d within the interval; %d trials on average", thresholdMs, *observerCount, accurateCount, coveredCount, trialCount / *observerCount)
		if expected := *observerCount * 9 / 10; accurateCount < expected || coveredCount < expected {
			t.Errorf("threshold %g ms: %d estimates within 25%% and %d intervals that contain it, expected %d each", thresholdMs, accurateCount, coveredCount, expected)
		}
	}
}

func TestStaircase_DetectsNoDifferenceForAGuesser(t *testing.T) {
	var detectedCount, trialCount int
	for seed := range 3 * *observerCount {
		r := runObserver(seed, func(float64) float64 { return 0.5 })
		if trialCount += r.TrialCount; r.IsDetected {
			detectedCount++
		}
	}
	t.Logf("%d of %d guessers detected; %d trials on average", detectedCount, 3**observerCount, trialCount/(3**observerCount))
	if expected := 3 * *observerCount / minBayesFactor; detectedCount > expected {
		t.Errorf("%d guessers got a threshold, expected at most %d", detectedCount, expected)
	}
}

// runInterval sends a mouse report in each 1 ms frame until the stage changes. It returns the mean delay of the
// reports and the number of frames in which any was applied.
func runInterval(test *Test, now *time.Duration) (meanDelayMs float64, updateCount int) {
	var delays meanDuration
	for stage, _ := test.Stage(); ; {
		if current, _ := test.Stage(); current != stage {
			return delays.milliseconds(), updateCount
		}
		*now += time.Millisecond
		test.HoldInput(*now, InputEvent{DX: float64(*now)})
		countBefore := delays.count
		if test.RunFrame(*now, false, func(event InputEvent) { delays.addSample(*now - time.Duration(event.DX)) }); delays.count > countBefore {
			updateCount++
		}
	}
}

func TestTest_DegradesExactlyOneRandomInterval(t *testing.T) {
	for condition, expected := range map[Condition]struct {
		delayMs     float64
		updateCount int
	}{InputDelay: {75, 2425}, TickRateAim: {25, 50}} {
		var degradedCounts [2]int
		for seed := range uint64(20) {
			test, now := New(condition, rand.New(rand.NewPCG(seed, 0))), time.Duration(0)
			test.referenceFrameCount = referenceWindowFrames
			degradedCounts[test.degradedInterval]++
			for interval := range Answering {
				delayMs, updateCount := runInterval(test, &now)
				isDegraded := math.Abs(delayMs-expected.delayMs) < 1 && math.Abs(float64(updateCount-expected.updateCount)) <= 2
				if isDegraded != (interval == test.degradedInterval) || (!isDegraded && (delayMs > 5 || updateCount < 2400)) {
					t.Fatalf("%v, interval %d: delay %.1f ms in %d updates; expected %+v only in interval %d", condition, interval, delayMs, updateCount, expected, test.degradedInterval)
				}
			}
		}
		if min(degradedCounts[0], degradedCounts[1]) < 5 {
			t.Errorf("%v: intervals degraded %v times, expected at least 5 each", condition, degradedCounts)
		}
	}
}

func TestTest_FrameCapAddsTheStimulusToTheFrameTime(t *testing.T) {
	const configuredCap = 200
	test, now := New(FrameCap, rand.New(rand.NewPCG(1, 0))), time.Second
	test.degradedInterval = FirstInterval
	var caps [3]int
	for range 700 {
		stage, _ := test.Stage()
		caps[stage] = test.SelectFrameCap(configuredCap)
		now += time.Second / time.Duration(caps[stage])
		test.RunFrame(now, false, nil)
	}
	if expected := [3]int{33, configuredCap, configuredCap}; caps != expected { // 5 ms + 25 ms
		t.Errorf("frame caps per stage = %v, expected %v", caps, expected)
	}
}

func TestAnswer_IsRefusedBeforeTheSecondInterval(t *testing.T) {
	test := New(InputDelay, rand.New(rand.NewPCG(1, 0)))
	if isAccepted, _ := test.Answer(FirstInterval); isAccepted || test.Result().TrialCount != 0 {
		t.Error("Answer during the first interval was accepted, expected a refusal")
	}
}

func TestReleaseInput_DeliversQueuedEventsInOrder(t *testing.T) {
	test := New(InputDelay, rand.New(rand.NewPCG(1, 0)))
	test.degradedInterval, test.referenceFrameCount = FirstInterval, referenceWindowFrames
	var downs []bool
	for _, down := range []bool{true, false} {
		test.HoldInput(time.Second, InputEvent{IsAction: true, Down: down})
	}
	if test.ReleaseInput(func(event InputEvent) { downs = append(downs, event.Down) }); len(downs) != 2 || !downs[0] || downs[1] {
		t.Errorf("ReleaseInput applied %v, expected the press and then the release", downs)
	}
}

// BenchmarkStaircase measures a test of MaxTrials trials.
func BenchmarkStaircase(b *testing.B) {
	for b.Loop() {
		s := NewStaircase(InputDelay.MaxStimulusMs())
		for trial := range MaxTrials {
			s.RecordAnswer(s.SelectStimulus(), trial%5 != 4)
			s.ComputeResult()
		}
	}
}
