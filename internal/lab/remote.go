package lab

// The remote-player measurements compare what two screens showed: an observer's Scene.Entities, and the path of the
// observed player's own frames. They read no interpolation state.

import (
	"math"
	"slices"
	"time"

	"subtick/game"
	"subtick/game/geom"
	"subtick/internal/profiler"
)

const (
	// maxLead is how far ahead of a player's own screen another's may be, and thus how long a sample waits for the
	// path that it is compared with.
	maxLead = 100 * time.Millisecond
	// maxPathFrameInterval is the longest frame interval at which a player's frames define a path; longer ones cut
	// the corners between ticks. Slower players observe, and are not observed.
	maxPathFrameInterval = game.TickDuration / 2
	// minTimingSpeed is the lowest speed, in units per second, at which a position identifies a time.
	minTimingSpeed = 80
	// stutterSpeedFraction is the speed error that counts as stutter, as a fraction of the weapon's run speed.
	stutterSpeedFraction = 0.25
)

// remoteSample is a remote player in one frame of an observer.
type remoteSample struct {
	drawn pathPoint
	// drawnSpeed is the horizontal speed since the previous frame, frameInterval earlier.
	drawnSpeed, runSpeed float64
	frameInterval        time.Duration
	// linkDelay is the delay of the subject's uplink plus that of the observer's downlink.
	linkDelay         time.Duration
	observer, subject game.PlayerSlot
}

// confirmedHit is a hit that the victim's screen has not shown yet.
type confirmedHit struct {
	// drawn is the victim on the shooter's screen.
	drawn   pathPoint
	shooter game.PlayerSlot
	tick    game.Tick
}

// remoteMeter measures the delay, stutter and position error of remote players, and how stale a position a player
// can be hit at.
type remoteMeter struct {
	paths [game.MaxPlayers]path
	// pendingSamples are less than maxLead old.
	pendingSamples []remoteSample
	// recentLag is the moving average of the time from a subject's screen to an observer's, indexed in that order.
	recentLag   [game.MaxPlayers][game.MaxPlayers]time.Duration
	pendingHits [game.MaxPlayers][]confirmedHit

	delayMs, errorUnits, coverMs histogram
	frameCount, stutterCount     int
}

func newRemoteMeter() remoteMeter {
	return remoteMeter{delayMs: histogram{}, errorUnits: histogram{}, coverMs: histogram{}}
}

// recordFrame extends p's path, and samples one remote player. Sampling the players in turn gives the same
// distribution as sampling all, at a fraction of the cost.
func (m *remoteMeter) recordFrame(p *player, players *[game.MaxPlayers]*player) {
	local := p.RenderedPlayer()
	if local.Alive && p.FrameInterval <= maxPathFrameInterval {
		// The camera includes error smoothing, which is part of what the screen showed.
		m.paths[p.slot].addPoint(pathPoint{p.now, p.Scene.Eye.AddZ(-local.Body.EyeHeight), local.TeleportCount})
	}
	m.measureShownHits(p)

	// A dead player does not observe, because its screen can show a replay.
	previous, current := &p.previousSubject, &p.Scene.Entities[p.subjectSlot]
	if subject := players[p.subjectSlot]; subject != nil && local.Alive && previous.Alive && current.Alive && previous.TeleportCount == current.TeleportCount {
		frameInterval := p.now - p.previousFrameTime
		m.pendingSamples = append(m.pendingSamples, remoteSample{
			drawn:      pathPoint{p.now, current.Pos, current.TeleportCount},
			drawnSpeed: horizontalSpeed(previous.Pos, current.Pos, frameInterval), runSpeed: game.Weapons[current.Weapon].RunSpeed,
			frameInterval: frameInterval, linkDelay: subject.Uplink.Delay() + p.Downlink.Delay(),
			observer: p.slot, subject: subject.slot,
		})
	}
	p.subjectSlot = (p.subjectSlot + 1) % game.MaxPlayers
	p.previousSubject, p.previousFrameTime = p.Scene.Entities[p.subjectSlot], p.now
	if !local.Alive {
		p.previousSubject.Alive = false
	}
}

// measureDueSamples measures the samples that are at least maxLead old. Every client must have run until now.
func (m *remoteMeter) measureDueSamples(now time.Duration) {
	m.pendingSamples = slices.DeleteFunc(m.pendingSamples, func(s remoteSample) bool {
		isDue := now-s.drawn.time >= maxLead
		if isDue {
			m.measureSample(&s)
		}
		return isDue
	})
}

func (m *remoteMeter) measureSample(s *remoteSample) {
	const smoothingSamples = 4
	path, lag := &m.paths[s.subject], &m.recentLag[s.subject][s.observer]
	if *lag == 0 {
		*lag = s.linkDelay + game.TickDuration
	}
	match, ok := path.matchPosition(s.drawn, s.drawn.time-*lag)
	if !ok {
		return
	}
	m.errorUnits.addSample(match.distance)
	trueSpeed, ok := path.speedBetween(match.time-s.frameInterval, match.time)
	if !ok {
		return
	}
	m.frameCount++
	if math.Abs(s.drawnSpeed-trueSpeed) > geom.Mul(stutterSpeedFraction, s.runSpeed) {
		m.stutterCount++
	}
	if trueSpeed >= minTimingSpeed {
		*lag += (s.drawn.time - match.time - *lag) / smoothingSamples
		m.delayMs.addSample(profiler.Milliseconds(s.drawn.time - match.time - s.linkDelay))
	}
}

// measureShownHits measures each hit that victim's frame is the first to show: the time since that screen showed the
// position that was hit. Had the victim reached cover right after that position, it was in cover for this long.
func (m *remoteMeter) measureShownHits(victim *player) {
	path, hits := &m.paths[victim.slot], &m.pendingHits[victim.slot]
	for ; len(*hits) > 0 && victim.HUD.Tick.Since((*hits)[0].tick) >= 0; *hits = slices.Delete(*hits, 0, 1) {
		hit := &(*hits)[0]
		match, found := path.matchPosition(hit.drawn, hit.drawn.time-m.recentLag[victim.slot][hit.shooter])
		if speed, _ := path.speedBetween(match.time-game.TickDuration, match.time); found && speed >= minTimingSpeed {
			m.coverMs.addSample(profiler.Milliseconds(victim.now - match.time))
		}
	}
}
