// Package blindtest measures the smallest degradation of responsiveness that a player can feel. Each trial has two
// intervals, one of them degraded at random, and an adaptive staircase selects the size of the degradation.
//
// The package reads no clock and is not safe for concurrent use.
package blindtest

import (
	"math"
	"math/rand/v2"
	"time"

	"subtick/internal/profiler"
)

// Condition is the kind of degradation.
type Condition uint8

// The conditions.
const (
	// TickRateAim applies the mouse only at fixed ticks. The stimulus is the tick interval.
	TickRateAim Condition = iota
	// FrameCap lowers the frame rate. The stimulus is the added frame time.
	FrameCap
	// InputDelay delays all input. The stimulus is the delay.
	InputDelay

	NumConditions
)

var conditions = [NumConditions]struct {
	id            string
	maxStimulusMs float64
}{
	TickRateAim: {"tick-rate-aim", 100},
	FrameCap:    {"frame-cap", 50},
	InputDelay:  {"input-delay", 150},
}

// String returns the condition's name in the history.
func (c Condition) String() string { return conditions[c].id }

// MaxStimulusMs returns the largest degradation that a test of c presents.
func (c Condition) MaxStimulusMs() float64 { return conditions[c].maxStimulusMs }

// IntervalDuration is the length of each of a trial's intervals.
const IntervalDuration = 2500 * time.Millisecond

// referenceWindowFrames is the number of frames that measure the frame time before the first trial starts.
const referenceWindowFrames = 32

// Stage is a part of a trial. Answering is not degraded.
type Stage uint8

// The stages of a trial, in order.
const (
	FirstInterval Stage = iota
	SecondInterval
	Answering
)

// Test is one blind test in progress.
type Test struct {
	condition Condition
	rng       *rand.Rand
	staircase *Staircase
	result    Result

	// The current trial.
	stimulus         time.Duration
	degradedInterval Stage
	elapsed          time.Duration
	// inputDelay and degradedFrameTime measure what the degraded interval really presented, which depends on the
	// frame rate.
	inputDelay, degradedFrameTime meanDuration

	// referenceFrameTime is a moving average of the last referenceFrameCount frame times without degradation.
	referenceFrameTime  time.Duration
	referenceFrameCount int
	lastFrameTime       time.Duration
	gate                inputGate
}

// New starts a test. rng selects the degraded interval of each trial.
func New(condition Condition, rng *rand.Rand) *Test {
	t := &Test{condition: condition, rng: rng, staircase: NewStaircase(condition.MaxStimulusMs())}
	t.startTrial()
	return t
}

func (t *Test) startTrial() {
	t.stimulus = time.Duration(t.staircase.SelectStimulus() * float64(time.Millisecond))
	t.degradedInterval, t.inputDelay, t.degradedFrameTime = Stage(t.rng.IntN(2)), meanDuration{}, meanDuration{}
	t.RepeatTrial()
}

// RepeatTrial presents the same two intervals again.
func (t *Test) RepeatTrial() { t.elapsed = 0 }

// Condition returns the condition under test.
func (t *Test) Condition() Condition { return t.condition }

// Result returns the estimate from the answers so far.
func (t *Test) Result() Result { return t.result }

// ReferenceFrameTime returns the recent mean frame time without degradation.
func (t *Test) ReferenceFrameTime() time.Duration { return t.referenceFrameTime }

// Stage returns the current stage, and the elapsed fraction of an interval.
func (t *Test) Stage() (stage Stage, fraction float64) {
	return Stage(t.elapsed / IntervalDuration), float64(t.elapsed%IntervalDuration) / float64(IntervalDuration)
}

func (t *Test) isDegraded() bool {
	stage, _ := t.Stage()
	return stage == t.degradedInterval && t.referenceFrameCount == referenceWindowFrames && !t.result.IsFinal
}

// HoldInput queues an event that arrived at time now, until RunFrame passes it on. Every event takes this path, so
// that the two intervals differ only in the stimulus. If it returns false, the caller must apply the event itself.
func (t *Test) HoldInput(now time.Duration, event InputEvent) bool {
	switch {
	case !t.isDegraded():
	case t.condition == TickRateAim:
		now = now.Truncate(t.stimulus) + t.stimulus
	case t.condition == InputDelay:
		now += t.stimulus
	}
	return t.gate.pushEvent(event, now)
}

// RunFrame must be called once per frame, after its events and before its prediction. It calls apply with the input
// that is due. The trial's clock stops while isPaused is true, and the trial then restarts.
func (t *Test) RunFrame(now time.Duration, isPaused bool, apply func(InputEvent)) {
	frameTime, wasDegraded := now-t.lastFrameTime, t.isDegraded()
	isFirstFrame := t.lastFrameTime == 0
	t.lastFrameTime = now
	switch {
	case isPaused || isFirstFrame:
		t.RepeatTrial()
		frameTime = 0
	case wasDegraded:
		t.degradedFrameTime.addSample(frameTime)
	default:
		t.referenceFrameCount = min(t.referenceFrameCount+1, referenceWindowFrames)
		t.referenceFrameTime += (frameTime - t.referenceFrameTime) / time.Duration(t.referenceFrameCount)
	}
	delays := &meanDuration{}
	if wasDegraded {
		delays = &t.inputDelay
	}
	t.gate.releaseEvents(now, delays, apply)
	if t.referenceFrameCount == referenceWindowFrames {
		t.elapsed = min(t.elapsed+frameTime, 2*IntervalDuration)
	}
}

// ReleaseInput calls apply with all queued input. It must be called when the test ends, or a key would stay held.
func (t *Test) ReleaseInput(apply func(InputEvent)) {
	t.gate.releaseEvents(math.MaxInt64, &meanDuration{}, apply)
}

// SelectFrameCap returns the frame cap to use instead of configuredCap, for which 0 means none.
func (t *Test) SelectFrameCap(configuredCap int) int {
	if t.condition != FrameCap || !t.isDegraded() {
		return configuredCap
	}
	return max(int(math.Round(1/(t.referenceFrameTime+t.stimulus).Seconds())), 1)
}

// Answer records that interval felt more responsive, and starts the next trial. It does not accept an answer
// until the second interval has begun.
func (t *Test) Answer(interval Stage) (isAccepted, isCorrect bool) {
	if stage, _ := t.Stage(); stage == FirstInterval || t.result.IsFinal {
		return false, false
	}
	stimulusMs := profiler.Milliseconds(t.stimulus)
	switch t.condition {
	case InputDelay:
		stimulusMs = t.inputDelay.milliseconds()
	case FrameCap:
		stimulusMs = t.degradedFrameTime.milliseconds() - profiler.Milliseconds(t.referenceFrameTime)
	default:
	}
	isCorrect = interval != t.degradedInterval
	t.staircase.RecordAnswer(stimulusMs, isCorrect)
	t.result = t.staircase.ComputeResult()
	t.startTrial()
	return true, isCorrect
}
