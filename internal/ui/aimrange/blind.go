package aimrange

import (
	"fmt"
	"math/rand/v2"
	"time"

	"subtick/game"
	"subtick/input"
	"subtick/internal/profiler"
	"subtick/internal/trainer/blindtest"
	"subtick/internal/trainer/history"
)

// noDifferenceNote is the conclusion of a blind test whose answers guessing can explain.
const noDifferenceNote = "No difference detected"

// The keys of a blind test.
const firstIntervalKey, secondIntervalKey, repeatTrialKey input.Key = '1', '2', '3'

var conditionTexts = [blindtest.NumConditions]struct{ title, subtitle, description, quantity string }{
	blindtest.TickRateAim: {
		"Tick-rate aim", "Against subtick aim",
		"One of A and B applies your mouse only at server ticks, and the other at once. The test finds the tick interval that you can feel.",
		"tick interval",
	},
	blindtest.FrameCap: {
		"Frame cap", "Against a lower frame rate",
		"One of A and B runs at your usual frame rate, and the other at a lower cap. The test finds the added frame time that you can feel.",
		"added frame time",
	},
	blindtest.InputDelay: {
		"Input delay", "With and without added latency",
		"One of A and B delays your mouse and keys. The test finds the added delay that you can feel.",
		"added delay",
	},
}

// blindTestRun is the blind test in progress.
type blindTestRun struct {
	// test is nil if there is none. isStopping ends it in the next RunBlindTest, which releases its queued input.
	test       *blindtest.Test
	isStopping bool
	// wasCorrect describes the previous answer.
	wasCorrect bool
}

func (t *Trainer) startBlindTest(condition blindtest.Condition) {
	t.requestDrill(game.FreePractice, nil)
	t.blind = blindTestRun{test: blindtest.New(condition, rand.New(rand.NewPCG(rand.Uint64(), 0)))}
}

// BlindTest returns the blind test in progress, or nil. The application must pass it all player input, use its
// frame cap, and hide the frame rate.
func (t *Trainer) BlindTest() *blindtest.Test { return t.blind.test }

// RunBlindTest must be called once per frame, after the events. It calls apply with the input that is due.
func (t *Trainer) RunBlindTest(now time.Duration, isPaused bool, apply func(blindtest.InputEvent)) {
	switch test := t.blind.test; {
	case test == nil:
	case t.blind.isStopping:
		test.ReleaseInput(apply)
		t.blind.test = nil
	default:
		test.RunFrame(now, isPaused || t.session.request != game.NoRequest, apply)
	}
}

// HandleGameKey must see each key press before the game does, and reports whether it consumed it.
func (t *Trainer) HandleGameKey(key input.Key) (consumed bool) {
	test := t.blind.test
	if test == nil || t.blind.isStopping || key < firstIntervalKey || key > repeatTrialKey {
		return false
	}
	if key == repeatTrialKey {
		test.RepeatTrial()
	} else if isAccepted, isCorrect := test.Answer(blindtest.Stage(key - firstIntervalKey)); isAccepted {
		if t.blind.wasCorrect = isCorrect; test.Result().IsFinal {
			t.finishBlindTest(test)
		}
	}
	return true
}

func (t *Trainer) finishBlindTest(test *blindtest.Test) {
	var metrics history.Metrics
	result := test.Result()
	metrics.Set(history.Trials, float64(result.TrialCount))
	metrics.Set(history.Accuracy, 100*float64(result.CorrectCount)/float64(result.TrialCount))
	if result.IsDetected {
		metrics.Set(history.Threshold, result.ThresholdMs)
		metrics.Set(history.ThresholdLow, result.LowMs)
		metrics.Set(history.ThresholdHigh, result.HighMs)
	}
	t.stopActivity()
	t.openPage(blindTestPage)
	t.screen.lists[blindTestPage].selected = int(test.Condition())
	t.reloadLibrary(t.newRun(history.Series{Kind: history.BlindTest, Name: test.Condition().String()}, metrics, describeConclusion(test)))
}

// describeConclusion says what the threshold means in practice.
func describeConclusion(test *blindtest.Test) string {
	result, frameMs := test.Result(), profiler.Milliseconds(test.ReferenceFrameTime())
	switch {
	case !result.IsDetected:
		return noDifferenceNote
	case test.Condition() == blindtest.FrameCap:
		return fmt.Sprintf("You can tell %.0f fps from %.0f fps", 1000/frameMs, 1000/(frameMs+result.ThresholdMs))
	case test.Condition() == blindtest.TickRateAim:
		return fmt.Sprintf("You can tell subtick aim from aim at %.0f Hz or less, at %.0f fps", 1000/result.ThresholdMs, 1000/frameMs)
	}
	return fmt.Sprintf("You can feel %.0f ms of added delay, at %.0f fps", result.ThresholdMs, 1000/frameMs)
}
