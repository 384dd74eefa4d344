package aimrange

import (
	"math"
	"slices"
	"time"

	"subtick/game"
	"subtick/internal/trainer/analysis"
	"subtick/internal/trainer/drill"
	"subtick/internal/trainer/history"
)

// runStage is the progress of a drillRun.
type runStage uint8

const (
	stageIdle runStage = iota
	stageRequested
	stageCountdown
	stageLive
)

// drillRun is the run in progress. Its clock is the server's: a stage ends when the round's phase does.
type drillRun struct {
	drill     *drill.Drill
	stage     runStage
	recording *analysis.Recording
	// ticksLeft is the server's clock, which last changed at ticksLeftTime.
	ticksLeft     int
	ticksLeftTime time.Duration
}

// playlistProgress is the position in the playlist being played. A single drill is a playlist without an ID.
type playlistProgress struct {
	*drill.Playlist
	index int
}

func (p *playlistProgress) hasNext() bool { return p.index+1 < len(p.Drills) }

// drillResults is the last finished run.
type drillResults struct {
	analysis.Report
	drill *drill.Drill
	run   *history.Run
	// previous is the drill's record before this run.
	previous        drillRecord
	demoStart       time.Duration
	endTime         time.Time
	selectedAttempt int
}

// StartPlaylist starts playlist's first drill.
func (t *Trainer) StartPlaylist(playlist *drill.Playlist) {
	t.playlist = playlistProgress{Playlist: playlist}
	t.reloadLibrary(nil)
	t.startCurrentDrill()
}

// DrillID returns the ID of the drill in progress, or "".
func (t *Trainer) DrillID() string {
	if t.run.drill == nil {
		return ""
	}
	return t.run.drill.ID
}

func (t *Trainer) startSingleDrill(d *drill.Drill) {
	t.StartPlaylist(&drill.Playlist{Drills: []*drill.Drill{d}})
}

func (t *Trainer) startCurrentDrill() {
	d := t.playlist.Drills[t.playlist.index]
	var customDrill *game.Drill
	if d.Number == game.CustomDrill {
		customDrill = &d.Rules
	}
	t.requestDrill(d.Number, customDrill)
	t.run = drillRun{drill: d, stage: stageRequested}
}

func (t *Trainer) updateRun(scene *game.Scene, recoil game.AngleDelta, previousPhase game.Phase, isPaused bool) {
	// maxTickGap is the time without a server tick after which the drill counts as paused.
	const maxTickGap = 150 * time.Millisecond
	run, round := &t.run, &t.session.round
	if round.Phase == game.Freeze && previousPhase != game.Freeze {
		t.session.countdownStart = scene.Now
	}
	switch {
	case run.stage == stageIdle || t.session.request != game.NoRequest:
	case !t.session.isOnRange || round.Drill() != run.drill.Number:
		if run.stage != stageRequested {
			t.stopActivity() // A reconnect or a level change has ended it.
		}
	case round.Phase == game.Freeze:
		if run.stage != stageCountdown {
			run.stage, run.recording = stageCountdown, analysis.NewRecording(&run.drill.Rules, t.session.level)
		}
	case run.stage == stageRequested:
	case round.Phase == game.Live:
		run.stage = stageLive
		if ticksLeft := round.EndTick.Since(t.session.tick); ticksLeft != run.ticksLeft {
			run.ticksLeft, run.ticksLeftTime = ticksLeft, scene.Now
		}
		if !isPaused && scene.Now-run.ticksLeftTime < maxTickGap {
			run.recording.AddFrame(scene, recoil)
		}
	default:
		t.finishRun()
	}
}

// finishRun diagnoses and saves the run in the background, and then shows its results unless another run has started.
func (t *Trainer) finishRun() {
	finished, levelName, dir := t.run, t.session.rangeLevel, t.config.ConfigDir
	t.run = drillRun{}
	d := finished.drill
	var metrics history.Metrics
	metrics.Set(history.Score, float64(t.session.score))
	metrics.Set(history.Duration, math.Round(d.Rules.Seconds-float64(finished.ticksLeft)/game.TickRate))
	run := t.newRun(history.Series{Kind: history.DrillRun, Name: d.ID, Level: levelName}, metrics, "")
	run.RulesHash, run.DemoPath = d.RulesHash, t.config.App.RecentDemoPath()
	results := drillResults{
		drill: d, run: run, previous: t.library.summarizeDrill(d, levelName, t.config.Store),
		demoStart: t.session.countdownStart, endTime: t.config.Date(),
	}
	t.config.App.RunAsync(func() (complete func()) {
		results.Report = finished.recording.Analyze(run.Metrics)
		results.selectedAttempt = findWorstAttempt(results.Attempts, &d.Rules)
		if run.Metrics = results.Metrics; len(results.Findings) > 0 {
			run.Note = results.Findings[0].Summary
		}
		// Saving here keeps the run even if the application exits before complete is called.
		saveErr := history.Append(dir, run)
		return func() {
			if t.run.stage == stageIdle {
				t.results = results
				t.openPage(resultsPage)
			}
			if t.showError(saveErr); saveErr == nil {
				t.reloadLibrary(nil)
			}
		}
	})
}

// rateAttempt returns a's bar height: its accuracy if the target cannot be killed, and else its duration in seconds.
func rateAttempt(a *analysis.Attempt, rules *game.Drill) float64 {
	if rules.Target.Hits == game.NeverKilled {
		return float64(a.HitCount) / float64(max(len(a.Impacts), 1))
	}
	return a.Duration.Seconds()
}

// findWorstAttempt returns the index of the slowest or least accurate attempt, or 0 if there is none.
func findWorstAttempt(attempts []analysis.Attempt, rules *game.Drill) int {
	ratings := []float64{0}
	for i := range attempts {
		ratings = append(ratings[:i], rateAttempt(&attempts[i], rules))
	}
	if rules.Target.Hits == game.NeverKilled {
		return slices.Index(ratings, slices.Min(ratings))
	}
	return slices.Index(ratings, slices.Max(ratings))
}
