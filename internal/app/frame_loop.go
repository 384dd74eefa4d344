//go:build cgo

package app

import (
	"cmp"
	"os"
	"time"

	"subtick/game"
	"subtick/internal/audio"
	"subtick/internal/client"
	"subtick/internal/demo"
	"subtick/internal/platform"
	"subtick/internal/profiler"
	"subtick/internal/settings"
	"subtick/render"
)

// Upper bounds on the frame cap, in frames per second.
const (
	backgroundFrameCap   = 20  // while the window is minimized or unfocused
	statusScreenFrameCap = 120 // while there is no match to render
)

// statusScreenInterval is the minimum time between two drawn frames of the status screen.
const statusScreenInterval = 200 * time.Millisecond

// frameLoop paces, builds, submits and profiles frames. A frame does not allocate.
type frameLoop struct {
	config   *Config
	settings *settings.Settings
	window   *platform.Window
	tasks    *taskQueue
	sessions *sessionManager
	screens  *screens
	input    *inputRouter
	renderer *render.Renderer
	audio    *audio.Player
	recorder *profiler.Recorder

	limiter       frameLimiter
	events        eventPump
	gpuQueue      gpuQueue
	swapPredictor swapPredictor
	clickMarker   clickMarker
	world         levelWorld

	// resumed receives a signal when the process continues after being stopped.
	resumed chan os.Signal
	// isThrottled is true while backgroundFrameCap applies.
	isThrottled bool
	// sampleTime is the platform time that this frame depicts.
	sampleTime time.Duration
	// nextStatusTime is the sampleTime from which the status screen is drawn again.
	nextStatusTime time.Duration
	// reconcileTime is the time that the session has spent applying server updates since the previous frame.
	reconcileTime time.Duration

	// scene and hudState are this frame's copy of the client's state.
	scene    game.Scene
	hudState client.HUDState
	display  demo.Display
	canvas   render.Canvas
}

// runFrame waits for the frame's deadline, processes input, and renders the latest view angles.
// It calls beforeSwap, unless that is nil, while the back buffer can still be read.
func (f *frameLoop) runFrame(beforeSwap func()) {
	frameNumber := f.recorder.Begin(platform.Now())
	f.pollResume()
	if f.isThrottled {
		f.recorder.AddEvent(profiler.Throttled)
	}
	f.limiter.waitForNextFrame()
	f.markPhase(profiler.Wait)
	f.events.pollEvents()
	hasClick := f.recorder.LatchInput()
	f.updateComponents()
	f.markPhase(profiler.Events)

	inMatch := f.copyClientState()
	f.isThrottled = f.window.IsMinimized() || (f.input.unfocused && f.config.isInteractive())
	frameCap := f.resolveFrameCap()
	if test := f.screens.trainer.BlindTest(); test != nil {
		frameCap = test.SelectFrameCap(frameCap)
	}
	f.limiter.setRate(selectFrameCap(frameCap, inMatch, f.isThrottled))
	if !f.shouldDraw(inMatch) && beforeSwap == nil {
		return
	}
	f.buildFrame(inMatch)
	if f.settings.Video.ClickMarker {
		f.clickMarker.drawMarker(&f.canvas, platform.Now(), hasClick)
	}
	f.markPhase(profiler.Scene)

	drawCalls := f.renderer.Submit(&f.canvas)
	if beforeSwap != nil {
		beforeSwap()
	}
	f.gpuQueue.pollFences()
	f.markPhase(profiler.Submit)
	f.window.SwapBuffers()
	f.gpuQueue.addFrame(submittedFrame{frameNumber: frameNumber, recorded: inMatch, quality: f.renderer.Quality()}, f.settings.Video.FramesInFlight)
	f.markPhase(profiler.Swap)
	f.swapPredictor.recordSwap(platform.Now())

	if inMatch {
		f.recordFrame(drawCalls)
		f.recordDemoFrame()
	}
	f.events.callbackTime, f.reconcileTime = 0, 0
	f.gpuQueue.reportResults(f.renderer, f.recorder)
}

func (f *frameLoop) markPhase(phase profiler.Phase) { f.recorder.Mark(phase, platform.Now()) }

// updateComponents does the per-frame work that must not run inside an event callback.
func (f *frameLoop) updateComponents() {
	f.tasks.runCompletion()
	f.input.updateCapture()
	f.input.runBlindTest()
	f.updatePause()
	startTime := platform.Now()
	f.sessions.updateSession()
	f.reconcileTime += platform.Now() - startTime
	f.world.loadLevel(f.sessions.current.level, f.tasks)
	f.updateQuality()
	if f.config.isInteractive() {
		f.screens.reportSaveError(f.config.Store.Err())
	}
}

// copyClientState copies the session's frame into f.scene and f.hudState. It reports whether there is a match to render.
func (f *frameLoop) copyClientState() (inMatch bool) {
	session := f.sessions.current
	return session.source.copyFrame(f, session) && f.world.isReadyFor(session.level)
}

// shouldDraw is false while the window is minimized. It also limits the rate of a status screen without a menu,
// because drawing it would take a software renderer's CPU time from the level that is loading.
func (f *frameLoop) shouldDraw(inMatch bool) bool {
	if !inMatch && f.screens.activeModal() == nil {
		if f.sampleTime < f.nextStatusTime {
			return false
		}
		f.nextStatusTime = f.sampleTime + statusScreenInterval
	}
	return !f.window.IsMinimized()
}

// resolveFrameCap returns the cap that the settings give on the current monitor. 0 means uncapped.
func (f *frameLoop) resolveFrameCap() int {
	video := &f.settings.Video
	if !video.VariableRefresh {
		return video.FrameCap
	}
	return video.FrameCapAt(f.window.RefreshRate())
}

// selectFrameCap returns the frame cap in effect, which never exceeds configuredCap. 0 means uncapped.
func selectFrameCap(configuredCap int, inMatch, inBackground bool) int {
	switch {
	case inBackground:
		return min(cmp.Or(configuredCap, backgroundFrameCap), backgroundFrameCap)
	case !inMatch:
		return min(cmp.Or(configuredCap, statusScreenFrameCap), statusScreenFrameCap)
	}
	return configuredCap
}

// buildFrame starts the frame's sounds and builds its geometry. It makes no OpenGL call.
func (f *frameLoop) buildFrame(inMatch bool) {
	options := &f.screens.hudInputs.Options
	if width, height := f.window.FramebufferSize(); width != options.Width || height != options.Height {
		options.Width, options.Height = width, height
		f.recordMetadata(profiler.Resize)
	}
	options.FOV = f.display.FOV
	f.applyViewSettings(options)
	if options.MaskedWidth = 0; inMatch {
		options.MaskedWidth = f.screens.hud.MeasureMaskedWidth(&f.screens.hudInputs)
	}
	f.canvas.Reset(options.Width, options.Height)
	f.renderer.Build(&f.scene, *options)
	if inMatch {
		f.recorder.AddEvent(f.world.takeUploadEvents())
		f.audio.Play(&f.scene)
		f.screens.drawMatch(&f.canvas, &f.display, f.sessions.current)
	} else {
		f.screens.drawStatus(&f.canvas, f.sessions.current.describeStatus())
	}
}
