//go:build cgo

package app

import (
	"sync/atomic"
	"time"

	"subtick/internal/client/connection"
	"subtick/internal/demo"
	"subtick/internal/pauseclock"
	"subtick/internal/platform"
	"subtick/internal/profiler"
)

// liveSource is the clientSource of a server connection, which has its own goroutine.
type liveSource struct {
	*connection.Connection
	clock pauseclock.Clock
	// minTime is the platform time, in nanoseconds, to which advanceClock has moved the client's clock.
	minTime atomic.Int64
}

// newLiveSource returns a source whose clock starts at 0. The caller sets Connection.
func newLiveSource() *liveSource {
	s, startTime := new(liveSource), platform.Now()
	s.clock.Source = func() time.Duration { return max(platform.Now(), time.Duration(s.minTime.Load())) - startTime }
	return s
}

// Now omits the nanoseconds, which are noise that a demo would have to store.
func (s *liveSource) Now() time.Duration { return s.clock.Now().Truncate(time.Microsecond) }

// advanceClock moves the client's clock forward to platformTime, where it stays until real time catches up, and
// returns the resulting platform time. The client sees only a clock that never decreases, so a shot still refers
// to exactly the state that was rendered. It requires the lock.
func (s *liveSource) advanceClock(platformTime time.Duration) time.Duration {
	platformTime = max(platformTime, time.Duration(s.minTime.Load()))
	s.minTime.Store(int64(platformTime))
	return platformTime
}

// copyFrame runs prediction. It is the only part of a frame that holds the client's lock.
func (s *liveSource) copyFrame(f *frameLoop, session *session) (hasFrame bool) {
	f.display = f.describeLiveDisplay()
	c := s.Lock()
	defer s.Unlock()
	f.markPhase(profiler.Lock)
	f.sampleTime = s.advanceClock(f.swapPredictor.chooseSampleTime(platform.Now()))
	f.reconcileTime += s.Status().ReconcileTime - session.status.ReconcileTime
	now := s.Now()
	hasFrame = c.Predict(now)
	f.markPhase(profiler.Predict)
	session.status, session.level, session.hasSnapshot = s.Status(), c.Level(), hasFrame
	if hasFrame {
		c.BuildScene(now, &f.scene)
		c.FillHUDState(now, &f.hudState)
		f.screens.hudInputs.Speed = c.RenderedPlayer().Body.Vel.Horizontal().Len()
		demo.Quantize(&f.scene, &f.hudState)
		f.sessions.demoRecorder.ReadClient(c)
		f.screens.trainer.ReadClient(c, &f.hudState)
	}
	return hasFrame
}
