package render

import "time"

const (
	// recoveryMargin is the fraction of the limit that the predicted GPU time must fit for a gpuBudget to be met again.
	recoveryMargin = 0.7
	// measurementWindow is the duration that one decision is based on. A frame counts for at least the limit.
	measurementWindow = 500 * time.Millisecond
	// minWindowFrames keeps a few long frames, such as those that compile shaders, from deciding.
	minWindowFrames = 8
)

// gpuBudget decides whether the GPU is too slow for one way of drawing. It is exceeded when most frames of a window
// take longer than the limit. It recovers only when the resolution or the limit changes enough for the measured time
// to fit with a margin, so it cannot oscillate.
type gpuBudget struct {
	pixelCount int
	limit      time.Duration
	// nanosecondsPerPixel is the mean GPU time of the window that exceeded the limit, or 0 if none has.
	nanosecondsPerPixel float64
	window              gpuTimeWindow
}

type gpuTimeWindow struct {
	frameCount, slowCount int
	gpuTime, duration     time.Duration
}

// setLimit sets the GPU time that a frame with options o may take.
func (b *gpuBudget) setLimit(o Options, limit time.Duration) {
	width, height := o.renderSize()
	if b.pixelCount == width*height && b.limit == limit {
		return
	}
	b.pixelCount, b.limit, b.window = width*height, limit, gpuTimeWindow{}
	if b.nanosecondsPerPixel*float64(b.pixelCount) < recoveryMargin*float64(limit) {
		b.nanosecondsPerPixel = 0
	}
}

func (b *gpuBudget) isExceeded() bool { return b.nanosecondsPerPixel > 0 }

func (b *gpuBudget) addGPUTime(gpuTime time.Duration) {
	w := &b.window
	w.frameCount, w.gpuTime, w.duration = w.frameCount+1, w.gpuTime+gpuTime, w.duration+max(gpuTime, b.limit)
	if gpuTime > b.limit {
		w.slowCount++
	}
	if w.duration < measurementWindow || w.frameCount < minWindowFrames {
		return
	}
	if 2*w.slowCount > w.frameCount {
		b.nanosecondsPerPixel = float64(w.gpuTime) / float64(w.frameCount*b.pixelCount)
	}
	*w = gpuTimeWindow{}
}
