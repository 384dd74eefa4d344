package bake

import (
	"context"
	"image"
	"iter"
	"runtime"
	"sync"
	"sync/atomic"

	"subtick/game/geom"
	"subtick/game/level"
)

// Throttle derives a worker's context, whose Err method may sleep. A bake with one uses half of the processors, so
// that it does not delay frames. A bake with nil uses them all.
type Throttle func(context.Context) context.Context

// worker is the state of one goroutine of a bake. Its memory is reused from face to face.
type worker struct {
	*Baker
	ctx    context.Context
	subset level.Subset
	// ambient, openness and sun are the lighting of the current chart. The other grids are temporary.
	ambient, openness, sun     grid
	positions, probes, scratch grid
}

// forEachFace calls visit concurrently for each face except sky faces.
func (b *Baker) forEachFace(ctx context.Context, throttle Throttle, visit func(w *worker, index int)) error {
	workerCount := runtime.GOMAXPROCS(0)
	if throttle != nil {
		workerCount = max(workerCount/2, 1)
	}
	var workers sync.WaitGroup
	var next atomic.Int64
	for range workerCount {
		workers.Go(func() {
			w := &worker{Baker: b, ctx: ctx}
			if throttle != nil {
				w.ctx = throttle(ctx)
			}
			for i := int(next.Add(1) - 1); i < len(b.faces) && w.ctx.Err() == nil; i = int(next.Add(1) - 1) {
				if b.faces[i].Surface != level.Sky {
					visit(w, i)
				}
				runtime.Gosched() // the frame loop may be waiting for a processor
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}

// splitIntoBlocks yields squares of the given size that cover g, clipped to it. It polls w.ctx before each, and stops
// if that is canceled.
func (w *worker) splitIntoBlocks(g *grid, size int) iter.Seq[image.Rectangle] {
	return func(yield func(image.Rectangle) bool) {
		for row := 0; row < g.rows; row += size {
			for col := 0; col < g.cols; col += size {
				if w.ctx.Err() != nil || !yield(image.Rect(col, row, col+size, row+size).Intersect(g.bounds())) {
					return
				}
			}
		}
	}
}

// selectSolids is level.Subset.SelectSolids for rays that leave face.
func (w *worker) selectSolids(face *level.Face, box geom.Box, delta geom.Vec) (view *level.Level, canHit bool) {
	return w.subset.SelectSolids(w.level, level.Beam{Box: box, Delta: delta, Normal: face.Normal, Point: face.Points[0].MulAdd(face.Normal, rayBias/8)})
}
