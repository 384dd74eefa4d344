package render

import "time"

// Quality is a quality level. The levels differ only in how the level and the sky are shaded and in anti-aliasing.
type Quality uint8

// The quality levels.
const (
	LowQuality Quality = iota
	HighQuality

	numQualities
)

// String returns "low" or "high".
func (q Quality) String() string { return [numQualities]string{"low", "high"}[q] }

// highQualitySamples is the minimum MSAA sample count of HighQuality.
const highQualitySamples = 4

func (o Options) sampleCount() int {
	if o.Quality == HighQuality {
		return max(o.Samples, highQualitySamples)
	}
	return o.Samples
}

// gpuBudgetFraction is the fraction of the refresh period that a high-quality frame may take on the GPU.
const gpuBudgetFraction = 0.75

// QualitySelector chooses the quality level from the GPU time of high-quality frames: HighQuality, unless they
// exceed their budget.
type QualitySelector struct{ budget gpuBudget }

// SelectQuality returns the quality level for a frame with options o, when refreshRate frames a second are shown.
func (s *QualitySelector) SelectQuality(o Options, refreshRate int) Quality {
	s.budget.setLimit(o, time.Duration(gpuBudgetFraction*float64(time.Second)/float64(refreshRate)))
	if s.budget.isExceeded() {
		return LowQuality
	}
	return HighQuality
}

// DiscardMeasurements forgets the GPU times since the last decision.
func (s *QualitySelector) DiscardMeasurements() { s.budget.window = gpuTimeWindow{} }

// AddGPUTime records the GPU time of a high-quality frame.
func (s *QualitySelector) AddGPUTime(gpuTime time.Duration) { s.budget.addGPUTime(gpuTime) }
