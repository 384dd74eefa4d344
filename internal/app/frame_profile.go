//go:build cgo

package app

import (
	"fmt"
	"os"
	"os/signal"
	"strings"

	"subtick/internal/platform"
	"subtick/internal/profiler"
	"subtick/internal/settings"
)

// observeThread gives the recorder the scheduler's view of the calling thread, until stop is called.
func (f *frameLoop) observeThread() (stop func()) {
	clock := platform.NewThreadClock()
	f.recorder.ThreadClock = clock.Read
	f.resumed = make(chan os.Signal, 1)
	platform.NotifyResume(f.resumed)
	return func() {
		signal.Stop(f.resumed)
		clock.Close()
	}
}

// recordMetadata describes the following frames in the frame log. Call it after a change of settings or size.
func (f *frameLoop) recordMetadata(events profiler.EventSet) {
	var pairs []string
	for _, field := range settings.Fields {
		if field.Section == "video" {
			pairs = append(pairs, fmt.Sprintf("%s=%s", field.Key, field.Append(nil, f.settings)))
		}
	}
	quality := f.screens.hudInputs.Options.Quality.String()
	pairs = append(pairs, "quality_in_effect="+quality)
	width, height := f.window.FramebufferSize()
	f.recorder.SetMetadata(profiler.Metadata{
		Build: f.config.Build, Renderer: f.renderer.DeviceName(), Quality: quality, IsSoftware: f.renderer.IsSoftware(),
		Resolution: fmt.Sprintf("%dx%d", width, height), Settings: strings.Join(pairs, " "),
	})
	f.recorder.AddEvent(events)
}

// recordFrame completes the recorder's current frame.
func (f *frameLoop) recordFrame(drawCalls int) {
	view, eye := f.scene.View, f.scene.Eye
	f.recorder.End(profiler.RenderInfo{
		DrawCalls: drawCalls, VSync: f.settings.Video.VSync,
		Yaw: view.Yaw.Degrees(), Pitch: view.Pitch.Degrees(), X: eye.X, Y: eye.Y, Z: eye.Z,
		SampleTime: f.sampleTime, InputTime: f.events.callbackTime, ReconcileTime: f.reconcileTime,
	})
}

// pollResume tells the recorder if the process has been stopped and continued.
func (f *frameLoop) pollResume() {
	select {
	case <-f.resumed:
		f.recorder.RecordSuspension()
	default:
	}
}
