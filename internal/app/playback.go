//go:build cgo

package app

import (
	"time"

	"subtick/internal/client"
	"subtick/internal/client/connection"
	"subtick/internal/demo"
	"subtick/internal/platform"
	"subtick/internal/profiler"
	"subtick/internal/ui/viewer"
)

// playback is the clientSource of a demo. Its frames come from player; its client never joins a match, so input
// that reaches it has no effect.
type playback struct {
	config     PlaybackConfig
	player     *demo.Player
	idleClient *client.Client
	// viewer is nil in a benchmark. savedPath is set once the user has saved the demo.
	viewer    *viewer.Viewer
	savedPath string

	// duration is Config.Duration for the demo that the command line named, and otherwise 0.
	duration time.Duration

	// lastUpdateTime is the platform time of the previous frame, or 0 if playback was on hold.
	lastUpdateTime time.Duration
	// elapsed is the real time played. It starts negative in a benchmark, which warms up on its first frame.
	elapsed time.Duration
	// renderedFrames excludes the frames in which playback was on hold.
	renderedFrames int
	// isFinished is set in the last frame before the application exits.
	isFinished bool
}

// newPlayback takes ownership of config.Reader. It parses the demo's level, so it can be slow.
func newPlayback(config PlaybackConfig) *playback {
	p := &playback{config: config, player: demo.NewPlayer(config.Reader), idleClient: client.New(client.Config{})}
	p.player.Speed = config.Speed
	if config.Seek > 0 {
		p.player.Seek(config.Seek)
	}
	if config.Mode != Viewing {
		p.elapsed = -WarmUpDuration
	}
	return p
}

func (p *playback) Lock() *client.Client { return p.idleClient }
func (*playback) Unlock()                {}
func (*playback) Now() time.Duration     { return 0 }
func (p *playback) Close()               { p.config.Reader.Close() }

// advance moves to the frame to render at platform time now, and reports whether it is a benchmark's warm-up.
// Playback holds at a frame whose level is not ready in world.
func (p *playback) advance(now time.Duration, world *levelWorld) (isWarmUp bool) {
	isReady := world.isReadyFor(p.player.Frame().Level)
	var step time.Duration
	if isReady && p.lastUpdateTime > 0 && !p.isFinished {
		step = now - p.lastUpdateTime
	}
	if p.lastUpdateTime = now; !isReady {
		p.lastUpdateTime = 0
	}
	previous := max(p.elapsed, 0)
	if p.elapsed += step; p.duration > 0 {
		p.elapsed = min(p.elapsed, p.duration) // So the last frame is the same in every run.
	}
	isHeld := !isReady || p.elapsed < 0 || p.isFinished
	switch {
	case isHeld:
		p.player.Advance(0) // It clears the sounds.
	case p.config.Mode == Timedemo:
		p.player.SeekFrame(p.renderedFrames)
	case p.config.Mode == RealTimeBenchmark:
		p.advanceInLoop()
	case p.viewer != nil:
		p.viewer.Advance(p.elapsed - previous)
	default:
		p.player.Advance(p.elapsed - previous)
	}
	if isHeld || !world.isReadyFor(p.player.Frame().Level) {
		return p.config.Mode != Viewing
	}
	p.renderedFrames++
	p.isFinished = (p.config.Mode == Timedemo && p.renderedFrames == p.config.FrameCount) ||
		(p.duration > 0 && (p.elapsed == p.duration || p.player.AtEnd() && p.config.Mode != RealTimeBenchmark))
	return false
}

// advanceInLoop moves to p.elapsed modulo the demo's duration, which must be positive.
func (p *playback) advanceInLoop() {
	if position := p.elapsed % p.config.Reader.Info().Duration; position < p.player.Position() {
		p.player.Seek(position)
	} else {
		p.player.Advance(position - p.player.Position())
	}
}

// startPlayback replaces the current session with p.
func (m *sessionManager) startPlayback(p *playback) {
	m.replaceSession(&session{source: p, playback: p, status: connection.Status{Stage: connection.Loading}, level: p.player.Frame().Level})
}

// startInitialPlayback starts Config.Playback.
func (m *sessionManager) startInitialPlayback() error {
	p := newPlayback(*m.config.Playback)
	if err := p.player.Err(); err != nil {
		p.Close()
		return err
	}
	p.duration = m.config.Duration
	if m.startPlayback(p); p.config.Mode == Viewing {
		m.attachViewer(nil)
	}
	return nil
}

func (p *playback) copyFrame(f *frameLoop, session *session) (hasFrame bool) {
	f.sampleTime = platform.Now()
	f.recorder.SetWarmUp(p.advance(f.sampleTime, &f.world))
	f.markPhase(profiler.Predict)

	frame := p.player.Frame()
	f.scene, f.hudState, f.display, session.level = frame.Scene, frame.HUD, frame.Display, frame.Level
	f.screens.viewer.applyView()
	if p.config.IgnoreRecordedFOV || f.display.FOV == 0 {
		f.display.FOV = f.settings.Video.FOV
	}
	if p.config.Mode != Viewing && !p.isFinished {
		f.display.FPS = f.measureFPS() // The last frame keeps the recorded rate, so that a screenshot is repeatable.
	}
	if err := p.player.Err(); err != nil && session.errorText == "" {
		if session.errorText = formatError(err); session.exitOnFailure {
			f.sessions.fatalErr = err
		} else {
			f.screens.menu.ShowError(err)
		}
	}
	return true
}
