//go:build cgo

package app

import (
	"fmt"
	"path/filepath"

	"subtick/internal/demo"
)

func (f *frameLoop) measureFPS() int { return int(f.recorder.LiveStats().FPS + 0.5) }

// describeLiveDisplay returns the display state of a frame of a live match.
func (f *frameLoop) describeLiveDisplay() demo.Display {
	network := f.sessions.network.Conditions()
	return demo.Display{
		FPS: f.measureFPS(), FOV: f.settings.Video.FOV, ShowScoreboard: f.screens.hudInputs.ShowScoreboard,
		SimulatedRTT: network.RTT, SimulatedLoss: network.Loss, DrillID: f.screens.trainer.DrillID(),
	}
}

// recordDemoFrame records the frame that the profiler has just completed, if it is of a live match that is not paused.
func (f *frameLoop) recordDemoFrame() {
	if session := f.sessions.current; session.playback != nil || session.isPaused {
		return
	}
	if frame := f.recorder.Recent(0); frame.Hitch {
		f.display.Hitch = frame.Interval
	}
	f.sessions.demoRecorder.RecordFrame(&f.scene, &f.hudState, f.display)
}

// showRecorderNotice shows the result of saving a clip, or why a recording has stopped.
func (m *sessionManager) showRecorderNotice() {
	switch notice, ok := m.demoRecorder.PollNotice(); {
	case !ok:
	case notice.Err != nil:
		m.screens.showErrorToast(notice.Err)
	default:
		m.screens.hud.ShowToast(fmt.Sprintf("Saved the last %.0f seconds as %s", notice.Duration.Seconds(), filepath.Base(notice.Path)))
	}
}
