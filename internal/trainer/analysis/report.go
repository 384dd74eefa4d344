package analysis

import (
	"math"
	"slices"
	"time"

	"subtick/game"
	"subtick/internal/profiler"
	"subtick/internal/shotanalysis"
	"subtick/internal/trainer/history"
)

const (
	// minSampleCount is the smallest number of samples that gives a statistic.
	minSampleCount = 3
	// minAxisDegrees is the smallest distance on one axis for which a flick has an overshoot on that axis.
	minAxisDegrees = 1
	// minReaction is the fastest human reaction. An earlier movement or click was a guess.
	minReaction = 100 * time.Millisecond
)

// Report is the diagnosis of one run.
type Report struct {
	Metrics  history.Metrics
	Attempts []Attempt
	// Findings is ordered by severity, worst first.
	Findings []Finding
}

// Analyze diagnoses the recording. Its measurements are added to known, which holds those from other sources, such as
// the server's score.
func (r *Recording) Analyze(known history.Metrics) Report {
	report := Report{Metrics: known, Attempts: r.findAttempts()}
	m := &report.Metrics
	shotCount, hitCount := r.CountShots()
	m.Set(history.Shots, float64(shotCount))
	m.Set(history.Accuracy, 100*float64(hitCount)/float64(shotCount))
	r.measureFlicks(m, report.Attempts)
	r.measureTracking(m, report.Attempts)
	shots := r.measureShots(m, hitCount)
	report.Findings = findFlaws(m, &shots, r.rules)
	return report
}

// computeMedian sorts values. It returns NaN if there are fewer than minSampleCount.
func computeMedian(values []float64) float64 {
	if len(values) < minSampleCount {
		return math.NaN()
	}
	return profiler.Median(values)
}

func (r *Recording) measureFlicks(m *history.Metrics, attempts []Attempt) {
	var timesToHit, reactions, horizontal, vertical []float64
	var flickCount, correctionCount float64
	for i := range attempts {
		a := &attempts[i]
		if a.TimeToHit > 0 {
			timesToHit = append(timesToHit, profiler.Milliseconds(a.TimeToHit))
		}
		if a.Reaction >= minReaction {
			reactions = append(reactions, profiler.Milliseconds(a.Reaction))
		}
		if !a.HasFlick {
			continue
		}
		flickCount, correctionCount = flickCount+1, correctionCount+float64(a.Flick.Corrections)
		if distance := a.Flick.Distance.Right; math.Abs(distance) >= minAxisDegrees {
			horizontal = append(horizontal, 100*a.Flick.EndError.Right/distance)
		}
		if distance := a.Flick.Distance.Up; math.Abs(distance) >= minAxisDegrees {
			vertical = append(vertical, 100*a.Flick.EndError.Up/distance)
		}
	}
	m.Set(history.TimeToHit, computeMedian(timesToHit))
	m.Set(history.Reaction, computeMedian(reactions))
	// A peeking target always runs the same way, so trailing it would read as an undershoot.
	if r.rules.Target.Movement != game.Peeks {
		m.Set(history.OvershootHorizontal, computeMedian(horizontal))
		m.Set(history.OvershootVertical, computeMedian(vertical))
	}
	// If the player or the target moves, the mouse must follow, which is not a correction.
	if flickCount >= minSampleCount && !r.rules.Player.CanMove && r.rules.Target.Movement == game.Stationary {
		m.Set(history.Corrections, correctionCount/flickCount)
	}
}

// measureTracking measures the lag on each axis, over the part of each attempt that follows its first hit. A
// player's aim point slides along the spine, so only a sphere has a vertical lag.
func (r *Recording) measureTracking(m *history.Metrics, attempts []Attempt) {
	if movement := r.rules.Target.Movement; movement != game.MovesSmoothly && movement != game.Strafes {
		return
	}
	var horizontal, vertical []float64
	for i := range attempts {
		a := &attempts[i]
		path := slices.DeleteFunc(slices.Clone(a.Path), func(s shotanalysis.Sample) bool { return s.Time < a.Start+a.TimeToHit })
		horizontal = appendLag(horizontal, path, func(v game.ViewAngles) game.ViewAngles { return game.ViewAngles{Yaw: v.Yaw} })
		if r.rules.Target.SphereDiameter > 0 {
			vertical = appendLag(vertical, path, func(v game.ViewAngles) game.ViewAngles { return game.ViewAngles{Pitch: v.Pitch} })
		}
	}
	m.Set(history.LagHorizontal, computeMedian(horizontal))
	m.Set(history.LagVertical, computeMedian(vertical))
}

// appendLag appends the lag of path in milliseconds, on the axis that project keeps, if it can be measured.
func appendLag(lags []float64, path []shotanalysis.Sample, project func(game.ViewAngles) game.ViewAngles) []float64 {
	projected := make([]shotanalysis.Sample, len(path))
	for i, sample := range path {
		projected[i] = shotanalysis.Sample{Time: sample.Time, Aim: project(sample.Aim), Target: project(sample.Target)}
	}
	if tracking, ok := shotanalysis.AnalyzeTracking(projected); ok {
		return append(lags, profiler.Milliseconds(tracking.Lag))
	}
	return lags
}

// shotStatistics holds the evidence for findings that is not a metric.
type shotStatistics struct {
	// right and up are the sorted offsets of the crosshair from the target, in degrees.
	right, up []float64
	// movingFraction is the fraction of shots to which movement added spread, and movingSpeed their median speed.
	movingFraction, movingSpeed float64
	// earlyCount is the number of shots with no target in view.
	earlyCount int
}

func (r *Recording) measureShots(m *history.Metrics, hitCount int) (s shotStatistics) {
	var speeds, movingSpeeds []float64
	var headHitCount float64
	for i := range r.shots {
		shot := &r.shots[i]
		speeds = append(speeds, shot.speed)
		if shot.isInaccurate {
			movingSpeeds = append(movingSpeeds, shot.speed)
		}
		if shot.IsHeadHit {
			headHitCount++
		}
		if shot.targetIndex == noTarget {
			s.earlyCount++
		} else {
			s.right, s.up = append(s.right, shot.sample.Error().Right), append(s.up, shot.sample.Error().Up)
		}
	}
	m.Set(history.BiasRight, computeMedian(s.right))
	m.Set(history.BiasUp, computeMedian(s.up))
	if r.rules.Player.CanMove {
		m.Set(history.SpeedAtShot, computeMedian(speeds))
	}
	if r.rules.Target.SphereDiameter == 0 {
		m.Set(history.HeadshotShare, 100*headHitCount/float64(hitCount))
	}
	s.movingFraction, s.movingSpeed = float64(len(movingSpeeds))/float64(len(r.shots)), computeMedian(movingSpeeds)
	return s
}
