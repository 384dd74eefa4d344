//go:build cgo

package app

import (
	"context"

	"subtick/game/level"
	"subtick/internal/profiler"
	"subtick/internal/throttle"
	"subtick/render"
	"subtick/render/bake"
)

// levelWorld is the level that the renderer draws, or is about to draw.
type levelWorld struct {
	level *level.Level
	// ctx is canceled when another level replaces this one.
	ctx    context.Context
	cancel context.CancelFunc
	// mesh is nil until level has been meshed.
	mesh *render.World
	// isPreparing is true once the bake for high quality has started.
	isPreparing bool
	// isLoaded is true once the renderer has mesh, with its final lighting.
	isLoaded bool
	// reportedEvents are the results of takeUploadEvents so far.
	reportedEvents profiler.EventSet
}

func (w *levelWorld) isReadyFor(lv *level.Level) bool { return w.level == lv && w.isLoaded }

// takeUploadEvents returns the uploads that drawing the level causes, each only once.
func (w *levelWorld) takeUploadEvents() profiler.EventSet {
	events := profiler.LevelUpload
	if w.mesh.IsReadyFor(render.HighQuality) {
		events |= profiler.LightmapUpload
	}
	events &^= w.reportedEvents
	w.reportedEvents |= events
	return events
}

// loadLevel meshes lv in the background, unless lv is nil or already current.
func (w *levelWorld) loadLevel(lv *level.Level, tasks *taskQueue) {
	if lv == nil || lv == w.level {
		return
	}
	if w.cancel != nil {
		w.cancel()
	}
	ctx, cancel := context.WithCancel(tasks.ctx)
	*w = levelWorld{level: lv, ctx: ctx, cancel: cancel}
	tasks.runAsync(func() (complete, cleanUp func()) {
		mesh, _ := render.NewWorld(ctx, lv) // fails only if ctx is canceled
		return func() {
			if ctx.Err() == nil {
				w.mesh = mesh
			}
		}, nil
	})
}

// prepareWorld bakes the lighting that quality needs, in the background. It passes a new level to the renderer only
// when that is done, so the lighting never changes during play unless the quality does.
func (f *frameLoop) prepareWorld(quality render.Quality) {
	switch w := &f.world; {
	case w.mesh == nil:
	case !w.mesh.IsReadyFor(quality):
		if !w.isPreparing {
			w.isPreparing = true
			var limit bake.Throttle
			if w.isLoaded { // The match is in progress.
				limit = throttle.WithDutyCycle
			}
			ctx, mesh := w.ctx, w.mesh
			f.tasks.goroutines.Go(func() { _ = mesh.Prepare(ctx, quality, limit) }) // fails only if ctx is canceled
		}
	case f.sampleTime == 0: // The first frame shows the status screen, because the driver compiles its shaders in it.
	case !w.isLoaded:
		w.isLoaded = true
		f.renderer.SetWorld(w.mesh)
	}
}
