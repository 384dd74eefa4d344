//go:build cgo

package app

import (
	"context"
	"errors"
	"runtime"
	"sync/atomic"
	"time"

	"subtick/game"
	"subtick/internal/audio"
	"subtick/internal/demo"
	"subtick/internal/platform"
	"subtick/internal/profiler"
	"subtick/internal/settings"
	"subtick/internal/ui/systemfont"
	"subtick/render"
)

// app owns the components and connects them. It implements menu.Window.
type app struct {
	config   Config
	settings settings.Settings
	window   *platform.Window
	tasks    *taskQueue
	screens  screens
	sessions sessionManager
	input    inputRouter
	frames   frameLoop

	isMouseTestRequested bool
}

// Run opens the window and runs frames until the window is closed, ctx is canceled or
// config.Duration elapses. It must be called from the main goroutine.
func Run(ctx context.Context, config Config) (result Result, err error) {
	err = withApp(ctx, config, func(a *app) { result = a.runUntilExit() })
	return result, err
}

// withApp creates the components, calls run, and closes them in reverse order.
func withApp(ctx context.Context, config Config, run func(*app)) (err error) {
	// A goroutine that blocks in OpenGL or in nanosleep keeps its Go processor for up to 10 ms, and needs an idle one
	// when it returns. Without spare ones, loading leaves a core idle, and background work can stall a frame.
	const spareProcessorCount = 2
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + spareProcessorCount))
	config.customDrill = new(atomic.Pointer[game.Drill])
	a := &app{config: config, settings: config.Store.Settings(), tasks: newTaskQueue(ctx)}
	// The level is meshed in the background while the window opens and the shaders compile.
	defer a.tasks.cancel()
	a.frames.world.loadLevel(config.Level, a.tasks)
	if a.window, err = platform.Open(a.settings.Video); err != nil {
		return err
	}
	defer a.window.Close()
	recorder, err := profiler.Open(config.Outputs)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, recorder.Close()) }()
	demoRecorder := demo.StartRecorder(config.Recording)
	defer func() { err = errors.Join(err, demoRecorder.Close()) }()
	defer a.tasks.close()
	a.connectComponents(recorder)
	a.sessions.demoRecorder = demoRecorder

	if err := a.startInitialSession(); err != nil {
		return err
	}
	defer func() { a.sessions.current.close() }()
	if a.frames.renderer, err = render.New(); err != nil {
		return err
	}
	defer a.frames.renderer.Close()
	a.frames.canvas.SetGlyphFallback(systemfont.Start(a.tasks.ctx, config.FontCacheDir))
	a.frames.audio = audio.Open()
	defer a.frames.audio.Close()

	defer a.frames.observeThread()()
	a.window.SetEventHandler(&a.frames.events)
	if config.isInteractive() {
		a.window.SetDropHandler(a.screens.menu.OpenFiles)
	}
	a.SettingsChanged(a.settings)
	a.showStartupHints()
	if config.Playlist != nil {
		a.screens.trainer.StartPlaylist(config.Playlist)
	}
	run(a)
	a.screens.trainer.FlushMatch()
	return a.sessions.fatalErr
}

func (a *app) connectComponents(recorder *profiler.Recorder) {
	a.frames = frameLoop{
		config: &a.config, settings: &a.settings, window: a.window, tasks: a.tasks,
		sessions: &a.sessions, screens: &a.screens, input: &a.input, recorder: recorder, world: a.frames.world,
		limiter:  frameLimiter{now: platform.Now, sleep: platform.Sleep, waitEvents: a.frames.gpuQueue.waitEvents, margin: platform.EventWaitMargin},
		events:   eventPump{EventHandler: &a.input, window: a.window, recorder: recorder},
		gpuQueue: gpuQueue{events: &a.frames.events, fences: new(render.FenceQueue)},
	}
	a.input = inputRouter{
		config: &a.config, settings: &a.settings, window: a.window,
		sessions: &a.sessions, screens: &a.screens, recorder: recorder, applySettings: a.SettingsChanged,
	}
	a.sessions = newSessionManager(&a.config, &a.settings, a.tasks, &a.screens)
	a.screens = newScreens(a, &a.config, &a.settings, &a.frames)
}

// startInitialSession starts the session that the command line requested.
func (a *app) startInitialSession() (err error) {
	switch {
	case a.config.Invite != nil:
		a.sessions.joinServer(*a.config.Invite)
	case a.config.Playback != nil:
		if err = a.sessions.startInitialPlayback(); err == nil {
			a.frames.world.loadLevel(a.sessions.current.level, a.tasks)
		}
	default:
		err = a.sessions.startInitialMatch()
	}
	if err == nil {
		a.sessions.current.exitOnFailure = true
	}
	return err
}

func (a *app) showStartupHints() {
	if a.config.Store.IsFirstLaunch() && a.config.Playback == nil && a.config.isInteractive() {
		a.screens.hud.ShowControls()
		a.offerImport()
	}
	if a.settings.Mouse.Raw && !a.window.SupportsRawMouse() {
		a.screens.hud.ShowToast("Raw mouse motion is not available here, so the desktop's acceleration applies.")
	}
}

func (a *app) runUntilExit() Result {
	for startTime := platform.Now(); !a.shouldExit(startTime); {
		a.frames.runFrame(nil)
		a.runRequestedMouseTest()
	}
	frames := &a.frames
	score := frames.hudState.Scores[frames.hudState.Slot]
	result := Result{Summary: frames.recorder.Summary(), Kills: int(score.Kills), Deaths: int(score.Deaths)}
	if a.config.CaptureScreenshot && a.sessions.fatalErr == nil {
		frames.runFrame(func() { result.Screenshot = frames.renderer.Screenshot() })
	}
	return result
}

func (a *app) shouldExit(startTime time.Duration) bool {
	expired := a.config.Duration > 0 && platform.Now()-startTime >= a.config.Duration
	if session := a.sessions.current; session.playback != nil && session.exitOnFailure {
		expired = session.playback.isFinished // The demo on the command line counts its own time.
	}
	return expired || a.sessions.fatalErr != nil || a.window.ShouldClose() || a.tasks.ctx.Err() != nil
}
